#include "core/analysis/analysis.hpp"

#include <algorithm>

namespace fitscope {

int Analysis::worstStage() const {
    const auto staged = std::ranges::find_if(
        failures, [](const Failure& failure) { return failure.stage.has_value(); });
    return staged != failures.end() ? staged->stage.value() : plan.stageOf(facts->peakOperator);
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
