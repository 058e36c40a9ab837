#pragma once

#include "core/accuracy/accuracy.hpp"
#include "core/advice/diagnosis/diagnosis.hpp"
#include "core/advice/remedies.hpp"
#include "core/analysis/sweep.hpp"
#include "core/run/run.hpp"

// The documents that docs/json.md describes. Equal results give equal bytes.
namespace fitscope {

// What `analyze` shows on request.
struct AnalyzeExtras {
    // A plan that cannot be replayed keeps its verdict, and gives the reason here.
    std::optional<Result<std::vector<StageTrace>>> trace;
    std::vector<AnalysisPtr> runtimes;
    std::optional<RunResult> run = {};
};

[[nodiscard]] std::string analysisJson(const Analysis& analysis, const AnalyzeExtras& extras = {});
// The same with every buffer.
[[nodiscard]] std::string planJson(const Analysis& analysis);
[[nodiscard]] std::string comparisonJson(const Analysis& a, const Analysis& b,
                                         const Accuracy* accuracy = nullptr);

[[nodiscard]] std::string tensorsJson(const Model& model);
[[nodiscard]] std::string sweepJson(const Analysis& analysis,
                                    const std::vector<SweepPoint>& points);
[[nodiscard]] std::string adviceJson(const Advice& advice);
[[nodiscard]] std::string diagnosisJson(const Diagnosis& diagnosis);
// With one analysis for each board, or none.
[[nodiscard]] std::string boardsJson(const std::vector<Board>& boards,
                                     const std::vector<AnalysisPtr>& analyses = {});

}  // namespace fitscope
