#include "core/graph/skips.hpp"

#include <algorithm>

#include "core/graph/lifetimes.hpp"

namespace fitscope {

int channelAxis(const Tensor& tensor) {
    int found = kNone;
    for (int axis = 1; axis < tensor.rank(); ++axis) {
        if (!contains(tensor.gridAxes, axis)) {
            if (found != kNone) {
                return kNone;
            }
            found = axis;
        }
    }
    return found;
}

std::vector<Skip> findSkips(const Network& network) {
    const Lifetimes lifetimes(network, Views::Copy);
    const ByTensor<std::vector<OpId>> readers = readersOf(network);
    std::vector<Skip> skips;
    for (const OpId index : network.ops()) {
        const Operator& op = network.operators[index];
        if (op.role != Role::Concat || op.inputs.size() < 2 || !network.outputOf(op).hasGrid() ||
            op.axis != channelAxis(network.outputOf(op))) {
            continue;
        }
        const TensorId newest =
            std::ranges::max(op.inputs, {}, [&](TensorId id) { return lifetimes.born(id); });
        std::vector<TensorId> seen = {newest};
        for (const TensorId id : op.inputs) {
            if (readers[id].front() < index && !contains(seen, id)) {
                skips.push_back({id, lifetimes.born(id), index});
                seen.push_back(id);
            }
        }
    }
    std::ranges::stable_sort(skips, std::greater(), [&](const Skip& skip) {
        return network.tensors[skip.tensor].bytes();
    });
    return skips;
}

}  // namespace fitscope
