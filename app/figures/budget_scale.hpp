#pragma once

#include <QString>
#include <QStringList>

#include "core/analysis/analysis.hpp"

namespace fitscope::ui {

inline constexpr int kStepsPerOctave = 16;

// Budgets on a log scale, for the slider and the sweep.
struct BudgetScale {
    Range range = {1, 2};
    double left = 0;
    double right = 1;

    [[nodiscard]] double xOf(Bytes budget) const;
    // The nearest step.
    [[nodiscard]] Bytes budgetAt(double x) const;
};

// So many steps on. Steps are round: 256K, 272K, 288K and so on.
[[nodiscard]] Bytes steppedBudget(Bytes budget, int steps);

struct BudgetMark {
    Bytes budget = 0;
    QStringList terms;  // Several where they fall together.

    [[nodiscard]] QString label() const { return terms.join(", "); }
};

// The marks that take a search.
struct SearchedBudgets {
    std::optional<Bytes> smallest = {};   // The least that fits with the given pool.
    std::optional<Bytes> rewritten = {};  // The least with a rewrite, while that is off.
};

inline constexpr const char* kRewrittenMark = "fits if rewritten";

// Rising, with equal ones merged.
[[nodiscard]] std::vector<BudgetMark> budgetMarks(const Analysis& analysis,
                                                  const SearchedBudgets& searched = {});
// The exact bytes of a mark within reach of `x`, or else the nearest step.
[[nodiscard]] Bytes snappedBudget(const BudgetScale& scale, const std::vector<BudgetMark>& marks,
                                  double x);

}  // namespace fitscope::ui
