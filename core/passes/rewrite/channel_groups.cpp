#include "core/passes/rewrite/channel_groups.hpp"

#include <cmath>

namespace fitscope::rewrite {

bool canGroupChannels(const Source& source, const Draft& region) {
    const std::vector<Step>& steps = region.steps;
    for (int at = 1; at < countOf(steps); ++at) {
        if (steps[at].inputs != steps[at - 1].outputs || !source.isChannelwise(steps[at]) ||
            contains(region.outputs, steps[at].inputs[0])) {
            return false;
        }
    }
    // Alone, a convolution gains where its scratch grows with its filters.
    return source.opensChannels(steps.front());
}

std::optional<Draft> inChannelGroups(const Source& source, const Draft& region, int count) {
    const Network& network = source.network();
    const Step& last = region.steps.back();
    const std::int64_t channels = shapeOf(network, region.outputOf(last)).back();
    // Vector kernels work on so many channels at once.
    const std::int64_t grain = channels % 16 == 0 && channels / 16 >= count ? 16 : 8;
    if (channels < grain * count) {
        return std::nullopt;
    }
    const auto edge = [&](int group) {
        return group == count ? channels
                              : grain * std::llround(ratioOf(channels * group, count * grain));
    };
    Draft draft{.parts = region.parts, .inputs = region.inputs, .outputs = region.outputs};
    Step join{.action = Action::JoinChannels, .op = last.op, .outputs = last.outputs};
    for (int group = 0; group < count; ++group) {
        std::vector<PartId> flowing = region.steps.front().inputs;
        for (const Step& whole : region.steps) {
            const Part& output = region.outputOf(whole);
            const PartId made = draft.parts.add(
                partOf(network, output.tensor, output.grid, {edge(group), edge(group + 1)}));
            draft.steps.push_back({.action = Action::Redo,
                                   .op = whole.op,
                                   .inputs = std::exchange(flowing, {made}),
                                   .outputs = {made},
                                   .border = whole.border,
                                   .piece = group,
                                   .reads = {0, region.inputOf(whole).rows()},
                                   .makes = draft.parts[made].channels});
        }
        join.inputs.push_back(flowing.front());
    }
    appendJoin(network, draft, std::move(join));
    return draft;
}

}  // namespace fitscope::rewrite
