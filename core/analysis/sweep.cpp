#include "core/analysis/sweep.hpp"

#include <bit>
#include <set>

#include "core/base/limits.hpp"

namespace fitscope {
namespace {

SweepPoint pointAt(const Analyzer& analyzer, Settings settings, Bytes budget,
                   const std::stop_token& stop) {
    settings.target.budgets.fast = budget;
    const AnalysisPtr analysis =
        analyzer.analyze(settings, stop).value();  // Only the budget is new.
    SweepPoint point{budget, analysis->verdict, countOf(analysis->plan.stages),
                     analysis->plan.tiledStages(), analysis->memory};
    for (const Failure& failure : analysis->failures) {
        if (failure.kind == FailureKind::Flash) {
            point.flashFailure = failure;
        } else {
            point.ramSuffices = false;
        }
    }
    return point;
}

// Flash has no bearing on the fast budget.
Settings withoutFlash(Settings settings) {
    settings.target.budgets.flash.reset();
    return settings;
}

}  // namespace

Range budgetRange(const Analysis& analysis) {
    const Thresholds& marks = analysis.thresholds;
    const Bytes peak = analysis.facts->unscheduledBytes;
    const Bytes low = marks.floor.value_or(
        (analysis.memory.bounds ? analysis.memory.bounds->least : peak / 64) / 4);
    const Bytes high =
        std::max({marks.untiled.value_or(peak), marks.noPoolFloor.value_or(0), low, kKiB / 2});
    return {std::max(low / 4, kBufferAlignment), std::min(2 * high, limits::kBudgetBytes)};
}

Range budgetRange(const std::vector<AnalysisPtr>& variants) {
    Range range;
    for (const AnalysisPtr& variant : variants) {
        range = hullOf(range, budgetRange(*variant));
    }
    return range;
}

Result<std::vector<SweepPoint>> sweep(const Analyzer& analyzer, const Settings& settings,
                                      const std::stop_token& stop, Range alsoOver) {
    return analyzer.analyze(settings, stop).map([&](const AnalysisPtr& analysis) {
        const Range range = hullOf(budgetRange(*analysis), alsoOver);
        std::set<Bytes> budgets;
        for (auto power =
                 static_cast<Bytes>(std::bit_ceil(static_cast<std::uint64_t>(range.begin)));
             power <= range.end; power *= 2) {
            budgets.insert({power, std::min(power + (power / 2), range.end)});
        }
        const Thresholds& marks = analysis->thresholds;
        for (const std::optional<Bytes>& mark : {marks.floor, marks.noPoolFloor, marks.untiled}) {
            if (mark > 0) {
                budgets.insert(mark.value());
            }
        }
        std::vector<SweepPoint> points;
        points.reserve(budgets.size());
        for (const Bytes budget : budgets) {
            points.push_back(pointAt(analyzer, settings, budget, stop));
        }
        return points;
    });
}

std::vector<SweepPoint> nearbyBudgets(const Analyzer& analyzer, const Analysis& analysis,
                                      const std::stop_token& stop) {
    constexpr int kSteps = 3;
    std::vector<SweepPoint> points;
    Settings settings = withoutFlash(analysis.settings);
    if (!analysis.runtime().wording.ladderOfFastAlone.empty()) {
        settings.target.budgets.slow.reset();
    }
    Bytes budget = settings.target.budgets.fast.value_or(0);
    const std::optional<bool> fits =
        budget > 0 ? fitsBy(pointAt(analyzer, settings, budget, stop).verdict) : std::nullopt;
    for (int step = 0; fits && step < kSteps && budget > 1; ++step) {
        budget = *fits ? budget / 2 : budget * 2;
        points.push_back(pointAt(analyzer, settings, budget, stop));
        if (fitsBy(points.back().verdict) != fits) {
            break;
        }
    }
    return points;
}

std::optional<Bytes> smallestFastBudget(const Analyzer& analyzer, const Analysis& analysis,
                                        const std::stop_token& stop) {
    const Settings settings = withoutFlash(analysis.settings);
    const auto fitsAt = [&](Bytes budget) {
        return fitsBy(pointAt(analyzer, settings, budget, stop).verdict) == true;
    };
    const Thresholds& marks = analysis.thresholds;
    Bytes misses = marks.floor.value_or(0);
    if (settings.target.budgets.slow == 0 && marks.noPoolFloor) {
        misses = *marks.noPoolFloor;
    }
    // One block that the slow pool holds needs no fast memory at all.
    if (!analysis.runtime().tiles && settings.target.budgets.slow > 0 && fitsAt(0)) {
        return 0;
    }
    if (fitsAt(misses)) {
        return misses;
    }
    Bytes fits = marks.noPoolFloor.value_or(budgetRange(analysis).end);
    if (!fitsAt(fits)) {
        return std::nullopt;
    }
    while (fits - misses > 1) {
        const Bytes middle = misses + ((fits - misses) / 2);
        (fitsAt(middle) ? fits : misses) = middle;
    }
    return fits;
}

}  // namespace fitscope
