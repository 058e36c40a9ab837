#include "core/analysis/analysis.hpp"

#include <algorithm>

#include "core/planner/arena_plan.hpp"

namespace fitscope {

int Analysis::worstStage() const {
    const auto staged = std::ranges::find_if(
        failures, [](const Failure& failure) { return failure.stage.has_value(); });
    if (staged != failures.end()) {
        return staged->stage.value();
    }
    const auto riskiest = std::ranges::max_element(
        plan.stages, {}, [](const Stage& stage) { return stage.atRisk ? stage.ampleBytes : 0; });
    return riskiest->atRisk ? static_cast<int>(riskiest - plan.stages.begin())
                            : plan.stageOf(facts->peakOperator);
}

std::vector<Stage> stagesInDetail(const Analysis& analysis) {
    const Plan& plan = analysis.plan;
    if (!plan.wholeTensors || plan.stages.size() > 1 || plan.slowBytes > 0 ||
        !plan.stages[0].fits) {
        return plan.stages;
    }
    Plan detailed{.stages = stagesFromBuffers(analysis.network(), plan.buffers)};
    detailed.addReserve(plan.reserve);
    for (Stage& stage : detailed.stages) {
        stage.limitTo(plan.stages[0].fastBytes);
    }
    return std::move(detailed.stages);
}

std::optional<Origin> ModelFacts::originOf(OpId op) const {
    const std::optional<NodeId>& node = network->operators[op].mainNode;
    const int index = node && node->body == 0 ? (*model)[*node].fileIndex : kNone;
    return rewriting && index != kNone ? rewriting->origins.at(index) : std::nullopt;
}

const CutRegion* ModelFacts::regionOf(OpId op) const {
    const int region = originOf(op).value_or(Origin()).region;
    return region == kNone ? nullptr : &rewriting->regions[region];
}

Standing standingOf(const Analysis& analysis) {
    switch (analysis.verdict.value_or(Verdict::CannotTell)) {
        case Verdict::FitsFast:
            return Standing::FitsOnChip;
        case Verdict::FitsWithSlow:
            return Standing::FitsWithSlow;
        case Verdict::CannotTell:
            return Standing::InDoubt;
        default:
            return Standing::Misses;
    }
}

}  // namespace fitscope
