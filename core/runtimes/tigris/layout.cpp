#include "core/runtimes/tigris/layout.hpp"

#include <algorithm>

#include "core/runtimes/tigris/walk.hpp"

namespace fitscope::tigris {
namespace {

// Rows and columns are independent, so a tiled read is the product of two sums.
Bytes bytesRead(const Graph& graph, const Pass& pass, TensorId id) {
    GridSize read = {0, 0};
    for (const int axis : {kRows, kColumns}) {
        for (const Range& cut : cutsOf(graph, pass, axis)) {
            read[axis] += regionRead(graph, pass, id, axis, cut).size();
        }
    }
    return patchBytes(graph.network.tensors[id], read);
}

Traffic trafficOf(const Graph& graph, const Pass& pass, OpRange ops) {
    Traffic traffic;
    if (ops == pass.stages.front()) {
        for (const TensorId id : graph.inputsOf(ops)) {
            traffic.read = cappedAdd(traffic.read, bytesRead(graph, pass, id));
        }
    }
    if (ops == pass.stages.back()) {
        for (const TensorId id : graph.outputsOf(ops)) {
            const Tensor& tensor = graph.network.tensors[id];
            traffic.written += patchBytes(tensor, tensor.grid());
        }
    }
    return traffic;
}

Stage stageOf(const Graph& graph, const Pass& pass, OpRange ops, bool spills) {
    Stage stage{.ops = ops,
                .fastBytes = pass.bytes,
                .traffic = spills ? trafficOf(graph, pass, ops) : Traffic()};
    for (const OpId op : ops) {
        stage.weightReadBytes += graph.network.weightBytes(graph.network.operators[op]);
    }
    if (pass.tiled) {
        stage.tile = pass.tiled->tile;
        stage.weightReadBytes = cappedMultiply(stage.weightReadBytes, stage.tile->count);
        for (const Patch& patch : pass.tiled->patches) {
            stage.scratchBytes += patch.kind == BufferKind::Accumulator ? patch.bytes : 0;
        }
    }
    if (pass.isChain()) {
        stage.chain = pass.ops();
    }
    return stage;
}

Buffer wholeBuffer(const Graph& graph, TensorId id, Memory pool, OpRange life) {
    const Tensor& tensor = graph.network.tensors[id];
    return {.name = tensor.name,
            .tensor = id,
            .pool = pool,
            .bytes = aligned(tensor.bytes(), kAlignment),
            .life = life};
}

void addFastBuffers(const Graph& graph, const Pass& pass, std::vector<Buffer>& buffers) {
    const OpRange ops = pass.ops();
    if (pass.tiled) {
        for (const Patch& patch : pass.tiled->patches) {
            buffers.push_back(
                {.name = fmt::format("{} ({})", graph.network.tensors[patch.tensor].name,
                                     nameOf(patch.kind)),
                 .kind = patch.kind,
                 .tensor = patch.tensor,
                 .bytes = patch.bytes,
                 .life = ops,
                 .tile = patch.size});
        }
        return;
    }
    std::vector<TensorId> held = graph.inputsOf(ops);
    for (const OpId op : ops) {
        std::ranges::copy_if(graph.network.operators[op].outputs, std::back_inserter(held),
                             [&](TensorId id) { return graph.lifetimes.stored(id); });
    }
    for (const TensorId id : held) {
        const OpRange life = graph.lifetimes.life(id);
        buffers.push_back(
            wholeBuffer(graph, id, Memory::Fast,
                        {std::max(life.first, ops.first), std::min(life.last, ops.last)}));
    }
}

// A tensor that leaves its pass is in the pool for the whole of each pass that its life meets.
void addSlowBuffers(const Graph& graph, const std::vector<Pass>& passes, Plan& plan) {
    std::vector<OpRange> passAt;
    for (const Pass& pass : passes) {
        passAt.insert(passAt.end(), pass.ops().size(), pass.ops());
    }
    Profile profile(graph.network.size());
    for (const TensorId id : graph.network.tensors.ids()) {
        const OpRange life = graph.lifetimes.life(id);
        const bool leaves =
            graph.lifetimes.born(id) < 0 || graph.lifetimes.dies(id) > passAt[life.first].last;
        if (graph.lifetimes.stored(id) && leaves) {
            plan.buffers.push_back(wholeBuffer(graph, id, Memory::Slow,
                                               {passAt[life.first].first, passAt[life.last].last}));
            profile.add(plan.buffers.back().life, plan.buffers.back().bytes);
        }
    }
    const std::vector<Bytes> totals = profile.totals();
    for (Stage& stage : plan.stages) {
        stage.slowBytes = totals[stage.ops.first];
    }
}

}  // namespace

Plan planOf(const Graph& graph, const std::vector<Pass>& passes) {
    const bool spills = usesSlowPool(passes);
    Plan plan;
    for (const Pass& pass : passes) {
        for (const OpRange& ops : pass.stages) {
            plan.stages.push_back(stageOf(graph, pass, ops, spills));
        }
    }
    if (spills) {
        addSlowBuffers(graph, passes, plan);
    }
    for (const Pass& pass : passes) {
        addFastBuffers(graph, pass, plan.buffers);
    }
    makeNamesUnique(plan.buffers);
    return plan;
}

}  // namespace fitscope::tigris
