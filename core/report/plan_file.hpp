#pragma once

#include "core/analysis/analyzer.hpp"

namespace fitscope {

// Refuses a runtime whose offsets we cannot know, and a path that is the model's or the board's.
[[nodiscard]] Status checkPlanFile(const Analysis& analysis, const std::string& path);
// Writes planJson, if the plan fits. One that fails its runtime's check is an internal error, and
// throws.
[[nodiscard]] Status writePlanFile(const Analyzer& analyzer, const Analysis& analysis,
                                   const std::string& path, const std::stop_token& stop = {});

}  // namespace fitscope
