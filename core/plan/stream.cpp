#include "core/plan/stream.hpp"

#include <algorithm>

namespace fitscope {
namespace {

OpRange withoutSource(OpRange ops) {
    return {std::max(ops.first - 1, 0), std::max(ops.last - 1, 0)};
}

}  // namespace

std::optional<TensorId> streamableInput(const Network& network) {
    const auto streamable = [&](TensorId id) {
        return network.tensors[id].extent(kRows) > 1 ? network.tensors[id].bytes() : 0;
    };
    const auto input = std::ranges::max_element(network.inputs, {}, streamable);
    return input == network.inputs.end() || streamable(*input) == 0 ? std::nullopt
                                                                    : std::optional(*input);
}

Network withStreamSource(Network network, TensorId input) {
    network.operators.insert(network.operators.begin(),
                             {.name = "stream", .reach = Reach::Source, .outputs = {input}});
    std::erase(network.inputs, input);
    return network;
}

void hideStreamSource(Plan& plan, TensorId input) {
    Intake& intake = plan.intake.emplace(Intake{input});
    if (plan.stages.front().ops.last == 0) {
        const Stage& source = intake.stage.emplace(plan.stages.front());
        plan.stages.erase(plan.stages.begin());
        Stage& next = plan.stages.front();
        next.fastBytes = std::max(next.fastBytes, source.fastBytes);
        next.slowBytes = std::max(next.slowBytes, source.slowBytes);
        next.fits = next.fits && source.fits;
        next.traffic.value().written += source.traffic.value().written;
    }
    std::vector<int> renumbered;
    std::vector<Buffer> kept;
    for (Buffer& buffer : plan.buffers) {
        renumbered.push_back(countOf(kept));
        (buffer.life.last > 0 ? kept : intake.buffers).push_back(std::move(buffer));
    }
    plan.buffers = std::move(kept);
    for (Buffer& buffer : plan.buffers) {
        buffer.early = buffer.life.first == 0;
        buffer.life = withoutSource(buffer.life);
        buffer.aliasOf = buffer.aliasOf == kNone ? kNone : renumbered[buffer.aliasOf];
    }
    for (Stage& stage : plan.stages) {
        stage.ops = withoutSource(stage.ops);
    }
}

Plan showStreamSource(Plan plan) {
    const Intake intake = std::exchange(plan.intake, std::nullopt).value();
    for (Buffer& buffer : plan.buffers) {
        const bool early = std::exchange(buffer.early, false) && buffer.life.first == 0;
        buffer.life = {early ? 0 : buffer.life.first + 1, buffer.life.last + 1};
    }
    plan.buffers.insert(plan.buffers.end(), intake.buffers.begin(), intake.buffers.end());
    for (Stage& stage : plan.stages) {
        const bool takesSource = stage.ops.first == 0 && !intake.stage;
        stage.ops = {takesSource ? 0 : stage.ops.first + 1, stage.ops.last + 1};
    }
    if (intake.stage) {
        plan.stages.insert(plan.stages.begin(), *intake.stage);
    }
    return plan;
}

}  // namespace fitscope
