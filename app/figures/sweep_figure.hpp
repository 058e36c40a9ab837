#pragma once

#include "app/figures/budget_scale.hpp"
#include "app/figures/canvas.hpp"
#include "core/analysis/sweep.hpp"

namespace fitscope::ui {

// Slow memory, traffic and the number of stages against the fast budget, one plot each. Returns
// the x axis.
BudgetScale paintSweep(Canvas& canvas, const QRectF& area, const Analysis& analysis,
                       const std::vector<SweepPoint>& points);

}  // namespace fitscope::ui
