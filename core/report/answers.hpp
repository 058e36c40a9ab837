#pragma once

#include "core/report/blocks.hpp"
#include "core/report/json_report.hpp"
#include "core/run/run.hpp"

// What each command says in a terminal.
namespace fitscope {

// Other plans that put one analysis in context.
struct Neighbours {
    std::vector<SweepPoint> nearby;
    std::optional<Bytes> smallestFast;
    AnalysisPtr tiled;  // Our own plan, beside that of a rival.
};

[[nodiscard]] Blocks analyzeAnswer(const Analysis& analysis, const Neighbours& neighbours,
                                   const AnalyzeExtras& extras);
// `folder` is empty if the outputs were not written.
[[nodiscard]] Blocks runAnswer(const Analysis& analysis, const RunResult& result,
                               const std::string& folder);
[[nodiscard]] Blocks compileAnswer(const Analysis& analysis, const std::string& folder,
                                   const std::string& name);
[[nodiscard]] Blocks inspectAnswer(const Model& model);
[[nodiscard]] Blocks sweepAnswer(const Analysis& analysis, const std::vector<SweepPoint>& points);
// `accuracy` may be null. `layers` adds a row for each pair of operators.
[[nodiscard]] Blocks compareAnswer(const Analysis& a, const Analysis& b,
                                   const Accuracy* accuracy = nullptr, bool layers = false);
[[nodiscard]] Blocks adviseAnswer(const Advice& advice);
[[nodiscard]] Blocks diagnoseAnswer(const Diagnosis& diagnosis);
[[nodiscard]] Blocks boardsAnswer(const std::vector<AnalysisPtr>& analyses);

// The warnings of both sides of a comparison, each once.
[[nodiscard]] std::vector<std::string> warningsOf(const Analysis& a, const Analysis& b);

}  // namespace fitscope
