#pragma once

#include "core/analysis/analyzer.hpp"

namespace fitscope {

// The plan at another fast budget.
struct SweepPoint {
    Bytes budget = 0;
    std::optional<Verdict> verdict;
    int stages = 0;
    int tiledStages = 0;
    MemoryFigures memory;
    std::optional<Failure> flashFailure = {};  // It misses for that, whatever the RAM.
    bool ramSuffices = true;
};

// Two budgets an octave and each threshold, rising from below the floor to past the untiled need.
[[nodiscard]] Result<std::vector<SweepPoint>> sweep(const Analyzer& analyzer,
                                                    const Settings& settings,
                                                    const std::stop_token& stop = {},
                                                    Range alsoOver = {});

// After a fit: the budget halved up to three times, ending at the first miss. After a miss: doubled
// up to three times, ending at the first fit.
[[nodiscard]] std::vector<SweepPoint> nearbyBudgets(const Analyzer& analyzer,
                                                    const Analysis& analysis,
                                                    const std::stop_token& stop = {});

// The least fast budget that fits with the slow pool that was given, flash aside.
[[nodiscard]] std::optional<Bytes> smallestFastBudget(const Analyzer& analyzer,
                                                      const Analysis& analysis,
                                                      const std::stop_token& stop = {});

// What the slider and the sweep span.
[[nodiscard]] Range budgetRange(const Analysis& analysis);

// The same for variants that share them.
[[nodiscard]] Range budgetRange(const std::vector<AnalysisPtr>& variants);

}  // namespace fitscope
