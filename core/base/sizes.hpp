#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/base/arithmetic.hpp"
#include "core/base/result.hpp"

namespace fitscope {

// "262144", "256K", "256 kb", "0.25MiB", "0x40000". Units are binary; fractions round down.
[[nodiscard]] Result<Bytes> parseSize(std::string_view text);
[[nodiscard]] std::optional<std::int64_t> parseInteger(std::string_view text, int base = 10);
[[nodiscard]] std::optional<double> parseDecimal(std::string_view text);

// "256.00 KiB", to the nearest hundredth.
[[nodiscard]] std::string formatSize(Bytes size);
[[nodiscard]] std::string formatSize(const std::optional<Bytes>& size, std::string_view absent);
// Rounded up, for a need or a budget: typed back, it is enough.
[[nodiscard]] std::string formatNeed(Bytes size);
// Rounded down, for what is spare.
[[nodiscard]] std::string formatRoom(Bytes size);
// A need or a budget, in exact bytes where it would print like a different `other`.
[[nodiscard]] std::string formatSizeBeside(Bytes size, Bytes other);
// "262,144 bytes"
[[nodiscard]] std::string formatExactSize(Bytes size);
// The shortest text that parseSize reads back exactly: "256K", "37.5K", "1001".
[[nodiscard]] std::string sizeArgument(Bytes size);
// "1,234,567"
[[nodiscard]] std::string formatCount(std::int64_t count);
// "31.0 M"
[[nodiscard]] std::string formatMagnitude(std::int64_t count);
// 0.027 gives "2.7%".
[[nodiscard]] std::string formatShare(double share);

}  // namespace fitscope
