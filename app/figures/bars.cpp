#include "app/figures/bars.hpp"

#include <numeric>

namespace fitscope::ui {
namespace {

// Parts that are left out have no height.
Stack stacked(Stack sizes) {
    std::partial_sum(sizes.begin(), sizes.end(), sizes.begin());
    return sizes;
}

// Bars under a pixel wide merge, and keep the tallest.
void addBar(std::vector<Bar>& bars, const QRectF& band, const Stack& tops, bool broken = false) {
    if (band.width() <= 0) {
        return;
    }
    if (bars.empty() || bars.back().right - bars.back().left >= 1) {
        const double gap = band.width() > 6 ? 1 : 0;
        bars.push_back({band.left() + gap, band.right() - gap, tops, broken});
        return;
    }
    Bar& last = bars.back();
    last = {last.left, band.right(), tops.back() > last.tops.back() ? tops : last.tops,
            broken || last.broken};
}

}  // namespace

Stack stackOf(const Stage& stage, Measure measure) {
    if (measure == Measure::Fast) {
        Stack sizes = {};
        std::ranges::transform(stage.parts(), sizes.begin(), &StagePart::bytes);
        return stacked(sizes);
    }
    const Traffic traffic = stage.traffic.value_or(Traffic());
    if (measure == Measure::Traffic) {
        return stacked({traffic.written, traffic.read});
    }
    return stacked({0, stage.slowBytes});
}

std::vector<Bar> stageBars(const Scene& scene, const QRectF& plot, Measure measure) {
    const OperatorAxis axis(scene, plot);
    const Plan& plan = scene.analysis().plan;
    const Range stages = axis.visibleStages(plan);
    std::vector<Bar> bars;
    for (auto index = stages.begin; index < stages.end; ++index) {
        const Stage& stage = plan.stages[index];
        addBar(bars, axis.bandOf(stage.ops), stackOf(stage, measure), !stage.fits);
    }
    return bars;
}

std::vector<Bar> liveBars(const Scene& scene, const QRectF& plot) {
    const OperatorAxis axis(scene, plot);
    const ModelFacts& facts = *scene.analysis().facts;
    std::vector<Bar> bars;
    for (const OpId op : axis.visible()) {
        addBar(bars, axis.bandOf({op, op}),
               stacked({facts.skipBytes[op], facts.liveBytes[op] - facts.skipBytes[op]}));
    }
    return bars;
}

}  // namespace fitscope::ui
