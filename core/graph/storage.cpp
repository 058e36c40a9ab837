#include "core/graph/storage.hpp"

#include <ranges>

#include "core/base/text.hpp"

namespace fitscope {

std::vector<int> storedAxes(const Tensor& tensor) {
    std::vector<int> axes(tensor.gridAxes.begin(), tensor.gridAxes.end());
    std::erase(axes, kNone);
    for (int axis = 0; axis < tensor.rank(); ++axis) {
        if (!contains(tensor.gridAxes, axis)) {
            axes.push_back(axis);
        }
    }
    return axes;
}

Shape storedStrides(const Tensor& tensor) {
    const std::vector<int> axes = storedAxes(tensor);
    Shape strides(axes.size());
    std::int64_t stride = 1;
    for (int at = countOf(axes) - 1; at >= 0; --at) {
        strides[axes[at]] = stride;
        stride = cappedMultiply(stride, tensor.shape.value()[axes[at]]);
    }
    return strides;
}

std::int64_t storedIndex(const Tensor& tensor, std::int64_t index) {
    std::int64_t stored = 0;
    for (const auto& [count, fileStride] : storedRuns(tensor)) {
        stored = (stored * count) + (index / fileStride % count);
    }
    return stored;
}

std::vector<StoredRun> storedRuns(const Tensor& tensor) {
    std::vector<StoredRun> runs;
    if (tensor.elements() == 0) {
        return runs;
    }
    const Shape& shape = tensor.shape.value();
    for (const int axis : storedAxes(tensor)) {
        const StoredRun run{shape[axis], elementCount(std::span(shape).subspan(axis + 1))};
        if (!runs.empty() && runs.back().fileStride == run.count * run.fileStride) {
            runs.back() = {runs.back().count * run.count, run.fileStride};
        } else if (run.count > 1) {
            runs.push_back(run);
        }
    }
    return runs;
}

bool readsAnyOrder(const Network& network, const Operator& op) {
    const Weight* filter = network.weightOf(op, WeightUse::Filter);
    return op.role == Role::Dense && filter != nullptr && op.inputs.size() == 1 &&
           op.outputs.size() == 1 &&
           cappedMultiply(network.inputOf(op).elements(), network.outputOf(op).elements()) ==
               filter->elements;
}

}  // namespace fitscope
