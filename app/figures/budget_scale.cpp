#include "app/figures/budget_scale.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/base/limits.hpp"

namespace fitscope::ui {
namespace {

double octaveOf(Bytes budget) {
    return std::log2(static_cast<double>(std::max<Bytes>(budget, 1)));
}

Bytes stepAt(Bytes budget) {
    const auto octave = std::bit_floor(static_cast<std::uint64_t>(std::max<Bytes>(budget, 1)));
    return std::max<Bytes>(static_cast<Bytes>(octave) / kStepsPerOctave, 1);
}

}  // namespace

double BudgetScale::xOf(Bytes budget) const {
    const double octaves = std::max(octaveOf(range.end) - octaveOf(range.begin), 1e-6);
    const double share = (octaveOf(budget) - octaveOf(range.begin)) / octaves;
    return left + ((right - left) * std::clamp(share, 0.0, 1.0));
}

Bytes BudgetScale::budgetAt(double x) const {
    const double share = std::clamp((x - left) / std::max(right - left, 1.0), 0.0, 1.0);
    const Bytes exact =
        std::llround(std::exp2(std::lerp(octaveOf(range.begin), octaveOf(range.end), share)));
    const Bytes step = stepAt(exact);
    return std::min((exact + (step / 2)) / step * step, limits::kBudgetBytes);
}

Bytes steppedBudget(Bytes budget, int steps) {
    for (int done = 0; done < std::abs(steps); ++done) {
        const Bytes step = stepAt(steps > 0 ? budget : budget - 1);
        budget = steps > 0 ? (budget / step + 1) * step : (budget - 1) / step * step;
    }
    return std::clamp<Bytes>(budget, 1, limits::kBudgetBytes);
}

std::vector<BudgetMark> budgetMarks(const Analysis& analysis, const SearchedBudgets& searched) {
    std::vector<BudgetMark> marks;
    const auto add = [&](const std::optional<Bytes>& budget, const QString& label) {
        if (!budget || *budget <= 0) {
            return;
        }
        const auto same = std::ranges::find(marks, *budget, &BudgetMark::budget);
        if (same == marks.end()) {
            marks.push_back({*budget, {label}});
        } else {
            same->terms << label;
        }
    };
    const Thresholds& thresholds = analysis.thresholds;
    const bool rewrites = thresholds.asItIs || searched.rewritten;
    if (!rewrites) {
        add(thresholds.floor, "floor");
    }
    if (searched.smallest != thresholds.floor && searched.smallest != thresholds.noPoolFloor) {
        add(searched.smallest, "with this pool");
    }
    if (rewrites) {
        add(thresholds.asItIs ? thresholds.noPoolFloor : searched.rewritten, kRewrittenMark);
        add(thresholds.asItIs ? thresholds.asItIs : thresholds.noPoolFloor, "as it is");
    } else {
        add(thresholds.noPoolFloor, "no slow pool");
        add(thresholds.untiled, "untiled");
    }
    if (const std::optional<Board>& board = analysis.settings.target.board) {
        add(board->budgets.fast, "board");
    }
    std::ranges::sort(marks, {}, &BudgetMark::budget);
    return marks;
}

Bytes snappedBudget(const BudgetScale& scale, const std::vector<BudgetMark>& marks, double x) {
    Bytes budget = scale.budgetAt(x);
    double reach = 6;
    for (const BudgetMark& mark : marks) {
        const double distance = std::abs(scale.xOf(mark.budget) - x);
        if (distance <= reach) {
            reach = distance;
            budget = mark.budget;
        }
    }
    return budget;
}

}  // namespace fitscope::ui
