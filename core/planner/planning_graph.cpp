#include "core/planner/planning_graph.hpp"

namespace fitscope {

PlanningGraph::PlanningGraph(const Network& network)
    : network_(network), lifetimes_(network, Views::Share) {
    Profile crossing(size() + 1);
    const ByTensor<std::vector<OpId>> readers = readersOf(network);
    for (const TensorId id : network.tensors.ids()) {
        const Tensor& each = network.tensors[id];
        tensors_.push_back({each.grid(), each.bytes(), each.pixelBytes(), network.rootOf(id), id,
                            lifetimes_.born(id) < 0});
        firstReaders_.push_back(readers[id].empty() ? size() : readers[id].front());
        if (lifetimes_.stored(id)) {
            crossing.add({lifetimes_.born(id) + 1, lifetimes_.dies(id)}, aligned(each.bytes()));
        }
    }
    crossingBytes_ = crossing.totals();
    for (const TensorId id : network.outputs) {
        tensors_[network.rootOf(id)].pinned = true;
    }
    for (const Operator& each : network.operators) {
        const GridSize loop = network.loopGrid(each);
        OperatorFacts facts{loop, network.weightBytes(each), network.accumulatorBytes(each),
                            each.macs / (loop[kRows] * loop[kColumns])};
        for (int input = 0; input < countOf(each.inputs); ++input) {
            facts.windows.push_back({InputWindow(network, each, input, kRows),
                                     InputWindow(network, each, input, kColumns)});
        }
        operators_.push_back(std::move(facts));
        for (const TensorId id : each.outputs) {
            tensors_[id].leader = isTileable(each.reach) ? each.outputs[0] : id;
        }
    }
}

OpId PlanningGraph::earliestStart(OpId last, int mostOperators, Bytes mostWeightBytes) const {
    OpId first = last;
    Bytes weights = aligned(facts(last).weightBytes);
    while (isTileable(op(last).reach) && first > 0 && last - first + 1 < mostOperators) {
        const Operator& before = op(first.previous());
        // A reduction's result exists only after the last tile.
        const bool waits =
            before.reach == Reach::Reduce && firstReaders_[before.outputs[0]] <= last;
        weights = cappedAdd(weights, aligned(facts(first.previous()).weightBytes));
        if (waits || !isTileable(before.reach) || weights > mostWeightBytes) {
            break;
        }
        --first;
    }
    return first;
}

}  // namespace fitscope
