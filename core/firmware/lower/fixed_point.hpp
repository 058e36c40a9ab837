#pragma once

#include <cstdint>
#include <vector>

#include "core/firmware/code.hpp"

// Tables and multipliers in TFLite's own integer arithmetic, which the runtime matches to the bit.
namespace fitscope::firmware {

// mantissa × 2^(shift − 31)
struct Multiplier {
    std::int32_t mantissa = 1 << 30;
    std::int32_t shift = 1;

    [[nodiscard]] static Multiplier of(double real);
    // With a division folded in, as for a mean.
    [[nodiscard]] Multiplier dividedBy(std::int64_t count) const;
    [[nodiscard]] std::int32_t times(std::int32_t value) const;
};

// The exponential of each distance below the largest input, with 31 bits of fraction.
[[nodiscard]] std::vector<std::int32_t> softmaxTable(double betaTimesScale);

// A result of an int8 activation, not yet clamped. Empty where floating point gives TFLite's.
[[nodiscard]] std::optional<std::int32_t> integerActivation(const FusedStep& step,
                                                            const Encoding& from,
                                                            const Encoding& to, std::int32_t input);

}  // namespace fitscope::firmware
