#pragma once

#include "app/figures/budget_scale.hpp"
#include "app/figures/canvas.hpp"
#include "core/analysis/sweep.hpp"

namespace fitscope::ui {

// Memory, traffic and the number of stages against the fast budget: a plot for each that has
// something to show, and a line for each variant. The verdicts are those of the one that is shown.
// Returns the x axis.
BudgetScale paintSweep(Canvas& canvas, const QRectF& area, const Analysis& analysis,
                       const std::vector<std::vector<SweepPoint>>& variants, int shown);

}  // namespace fitscope::ui
