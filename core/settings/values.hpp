#pragma once

#include "core/settings/settings.hpp"

// The values of options, as people type them.
namespace fitscope {

// "1x3x160x160", also with "×", commas or spaces.
[[nodiscard]] Result<Shape> parseShape(std::string_view text);
// "[NAME:]SHAPE". The name may hold colons.
[[nodiscard]] Result<InputShape> parseInputShape(std::string_view text);
// A size, or "any" for a budget that is not checked.
[[nodiscard]] Result<std::optional<Bytes>> parseBudget(std::string_view text);
// "96x128", "96" for a square, or "none".
[[nodiscard]] Result<std::optional<Crop>> parseCrop(std::string_view text);
// "0-2,26-29", or "all" for an empty list.
[[nodiscard]] Result<std::vector<OpRange>> parseOpRanges(std::string_view text);
[[nodiscard]] Result<double> parseNumber(std::string_view text);
// "10" or "10%".
[[nodiscard]] Result<double> parsePercent(std::string_view text);
[[nodiscard]] Result<int> parseCount(std::string_view text);

}  // namespace fitscope
