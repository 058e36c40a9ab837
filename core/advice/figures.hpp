#pragma once

#include "core/analysis/analysis.hpp"

namespace fitscope {

inline constexpr std::string_view kPeakLabel = "Unscheduled peak";

struct Figure {
    std::string label;
    std::optional<std::int64_t> value;
    std::string text;
    bool headline = false;  // Worth showing beside a remedy.
};

// What two analyses are compared by. A figure that one side lacks has no value there.
[[nodiscard]] std::vector<std::pair<Figure, Figure>> figuresSideBySide(const Analysis& a,
                                                                       const Analysis& b);

}  // namespace fitscope
