#include <algorithm>

#include "core/base/text.hpp"
#include "core/check/checker.hpp"
#include "core/graph/lifetimes.hpp"
#include "core/graph/storage.hpp"

// Tensors that share bytes must agree on where each element lies. This follows single elements,
// where the planner compares whole layouts.
namespace fitscope {
namespace {

Shape positionOf(const Shape& shape, std::int64_t index) {
    Shape position(shape.size());
    for (int axis = countOf(shape) - 1; axis >= 0; --axis) {
        position[axis] = index % shape[axis];
        index /= shape[axis];
    }
    return position;
}

// A pixel is found by its row and column, and holds the other axes in order.
std::int64_t addressOf(const Tensor& tensor, const Shape& position) {
    const auto along = [&](int side) {
        return tensor.gridAxes[side] == kNone ? 0 : position[tensor.gridAxes[side]];
    };
    std::int64_t address = (along(kRows) * tensor.extent(kColumns)) + along(kColumns);
    for (int axis = 0; axis < tensor.rank(); ++axis) {
        if (!contains(tensor.gridAxes, axis)) {
            address = (address * tensor.shape.value()[axis]) + position[axis];
        }
    }
    return address;
}

// One step along each axis of both, and a spread of others.
Shape probesOf(const Tensor& a, const Tensor& b) {
    constexpr std::int64_t kSpread = 61;
    Shape probes;
    for (const Tensor* tensor : {&a, &b}) {
        for (int axis = 0; axis < tensor->rank(); ++axis) {
            probes.push_back(elementCount(std::span(tensor->shape.value()).subspan(axis + 1)));
        }
    }
    for (std::int64_t part = 0; part < kSpread; ++part) {
        probes.push_back((a.elements() / kSpread * part) + part);
    }
    std::erase_if(probes, [&](std::int64_t index) { return index >= a.elements(); });
    return probes;
}

bool agreeOnOrder(const Tensor& a, const Tensor& b) {
    return std::ranges::all_of(probesOf(a, b), [&](std::int64_t index) {
        return addressOf(a, positionOf(a.shape.value(), index)) ==
               addressOf(b, positionOf(b.shape.value(), index));
    });
}

// Whether a Concat's input is in its place once it is written at `offset` into the output.
bool isInPlace(const Network& network, const Operator& op, TensorId root, Bytes offset) {
    const Tensor& output = network.outputOf(op);
    std::int64_t before = 0;
    for (const TensorId id : op.inputs) {
        const Tensor& part = network.tensors[id];
        const auto landsRight = [&](std::int64_t index) {
            Shape position = positionOf(part.shape.value(), index);
            const std::int64_t own = addressOf(part, position);
            position[op.axis] += before;
            return (addressOf(output, position) - own) * bitWidth(output.type) == 8 * offset;
        };
        if (network.rootOf(id) == root) {
            return std::ranges::all_of(probesOf(part, part), landsRight);
        }
        before += part.shape.value()[op.axis];
    }
    return false;
}

Status checkViews(const Network& network) {
    const ByTensor<std::vector<OpId>> readers = readersOf(network);
    for (const Operator& op : network.operators) {
        if (op.reach != Reach::View) {
            continue;
        }
        const Tensor& view = network.outputOf(op);
        const Tensor& root = network.tensors[view.viewOf];
        const auto minds = [&](OpId index) {
            const Operator& reader = network.operators[index];
            return (reader.role != Role::View || isTileable(reader.reach)) &&
                   !readsAnyOrder(network, reader);
        };
        if (!agreeOnOrder(view, root) && std::ranges::any_of(readers[op.outputs[0]], minds)) {
            return badInput("view '{}' is stored in another order than its readers take", op.name);
        }
        // Its other nodes are Quantizes, and a view cannot carry them out.
        if (op.nodes.size() > 1 && view.quantization && root.quantization &&
            view.quantization->scale != root.quantization->scale) {
            return badInput("view '{}' has another scale than its bytes", op.name);
        }
    }
    return {};
}

}  // namespace

Status checkStorage(const Network& network, const Plan& plan) {
    for (const Buffer& inner : plan.buffers) {
        if (inner.aliasOf == kNone) {
            continue;
        }
        const Operator& op = network.operators[inner.life.last];
        const bool sound = op.role == Role::Concat
                               ? isInPlace(network, op, inner.tensor,
                                           inner.offset - plan.buffers[inner.aliasOf].offset)
                               : agreeOnOrder(network.tensors[inner.tensor], network.outputOf(op));
        if (!sound) {
            return badInput("buffer '{}' is stored in another order than the one that it lies in",
                            inner.name);
        }
    }
    return checkViews(network);
}

}  // namespace fitscope
