#include "app/figures/bars.hpp"

namespace fitscope::ui {
namespace {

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
    last = {last.left, band.right(), tops[2] > last.tops[2] ? tops : last.tops,
            broken || last.broken};
}

}  // namespace

Stack stackOf(const Stage& stage, Measure measure) {
    if (measure == Measure::Fast) {
        return {stage.heldBytes, stage.heldBytes + stage.workingBytes(), stage.fastBytes};
    }
    const Traffic traffic = stage.traffic.value_or(Traffic());
    if (measure == Measure::Traffic) {
        return {traffic.written, traffic.written, traffic.written + traffic.read};
    }
    return {0, 0, stage.slowBytes};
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
               {facts.skipBytes[op], facts.liveBytes[op], facts.liveBytes[op]});
    }
    return bars;
}

}  // namespace fitscope::ui
