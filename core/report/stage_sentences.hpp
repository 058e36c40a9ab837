#pragma once

#include <string>

#include "core/analysis/analysis.hpp"

// What is said of one stage. Under a runtime that does not tile, a stage is one operator.
namespace fitscope {

// "✕ Stage 13 (Conv), 2.00 KiB over", or "? Operator 27 Concat, at risk".
[[nodiscard]] std::string stageTitle(const Analysis& analysis, int stage);
// Which memory breaks it or puts it at risk, in whole sentences. Empty if none does.
[[nodiscard]] std::string troubleSentence(const Analysis& analysis, int stage);
// "Concat: 25.00 MiB, where a skip of 6.25 MiB joins": short enough for a label on a chart.
[[nodiscard]] std::string stageCause(const Analysis& analysis, int stage);

}  // namespace fitscope
