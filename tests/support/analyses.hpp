#pragma once

#include "core/analysis/analyzer.hpp"

namespace fitscope::test {

// A real model with the input shapes that it needs.
struct TruthCase {
    std::string name;
    std::string sharedPath;  // Under the shared models; empty for a bundled sample.
    std::vector<InputShape> inputShapes;

    [[nodiscard]] std::string path() const;
};

// The bundled samples, and the shared models when they are there.
[[nodiscard]] std::vector<TruthCase> truthCases();

// Opened once a test program.
[[nodiscard]] const Analyzer& sampleAnalyzer(const std::string& name);
[[nodiscard]] Settings withBudgets(Budgets budgets, const std::string& runtime = "tiled");
// Throws the error's message, which fails a test.
[[nodiscard]] AnalysisPtr analyzed(const Analyzer& analyzer, const Settings& settings);
// A file under tests/data.
[[nodiscard]] AnalysisPtr analyzedFile(const std::string& name, const Settings& settings);
[[nodiscard]] std::vector<FailureKind> failureKinds(const Analysis& analysis);
// The text of the first finding of a kind; empty if there is none.
[[nodiscard]] std::string findingText(const Analysis& analysis, FindingKind kind);

}  // namespace fitscope::test
