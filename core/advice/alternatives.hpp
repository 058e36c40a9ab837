#pragma once

#include "core/analysis/analyzer.hpp"
#include "core/base/progress.hpp"

namespace fitscope {

// The same model and budgets under each runtime.
[[nodiscard]] std::vector<AnalysisPtr> underEachRuntime(const Analyzer& analyzer,
                                                        const Settings& settings,
                                                        const Progress& progress = {});
// The same model on each built-in board, under the board's own runtime.
[[nodiscard]] std::vector<AnalysisPtr> onEachBoard(const Analyzer& analyzer,
                                                   const Settings& settings,
                                                   const Progress& progress = {});

}  // namespace fitscope
