#include "core/passes/whatif/image.hpp"

#include <cmath>

#include "core/base/encoding.hpp"
#include "core/base/ranges.hpp"

namespace fitscope {

Result<TensorId> imageInput(const Network& network) {
    const auto weight = [&](TensorId id) {
        return network.tensors[id].pixels() > 1 ? network.tensors[id].bytes() : 0;
    };
    const auto input = std::ranges::max_element(network.inputs, {}, weight);
    if (input == network.inputs.end() || weight(*input) == 0) {
        return badInput("no input has a height or a width");
    }
    return *input;
}

InputShape resizedInput(const Tensor& input, const GridSize& size) {
    InputShape resized{input.name, input.shape.value()};
    for (const int axis : {kRows, kColumns}) {
        if (input.gridAxes[axis] != kNone) {
            resized.shape[input.gridAxes[axis]] = size[axis];
        }
    }
    return resized;
}

std::vector<InputShape> withInputShape(std::vector<InputShape> shapes, const InputShape& shape) {
    std::erase_if(
        shapes, [&](const InputShape& old) { return old.name.empty() || old.name == shape.name; });
    shapes.push_back(shape);
    return shapes;
}

GridSize totalStride(const Network& network) {
    constexpr double kLargestStride = 1 << 20;
    GridSize total = {1, 1};
    for (const int axis : {kRows, kColumns}) {
        ByTensor<double> strides(network.tensors.size(), 1);
        for (const Operator& op : network.operators) {
            if (op.inputs.empty() || !isTileable(op.reach) || op.reach == Reach::Reduce) {
                continue;
            }
            double stride = 1;
            for (const TensorId id : op.inputs) {
                stride = std::max(stride, strides[id]);
            }
            const auto step = static_cast<double>(network.slidingOf(op, axis).stride);
            if (op.reach == Reach::Resample) {
                stride *=
                    ratioOf(network.inputOf(op).extent(axis), network.outputOf(op).extent(axis));
            } else {
                stride *= op.reach == Reach::Spread ? 1 / step : step;
            }
            for (const TensorId id : op.outputs) {
                strides[id] = std::min(stride, kLargestStride);
            }
            total[axis] = std::max<std::int64_t>(total[axis], std::llround(strides[op.outputs[0]]));
        }
    }
    return total;
}

Status requireFullyConvolutional(const Network& network) {
    for (const Operator& op : network.operators) {
        if (!isTileable(op.reach) || isOneOf(op.reach, {Reach::Reduce, Reach::Join})) {
            return badInput("the model is not fully convolutional: '{}' ({}) needs its whole input",
                            shortened(op.name), op.type);
        }
    }
    return {};
}

Status requireSameBatch(const Network& before, const Network& after) {
    for (int index = 0; index < std::min(before.size(), after.size()); ++index) {
        const Operator& old = before.operators[index];
        const Operator& op = after.operators[index];
        if (old.reach == Reach::View && op.reach == Reach::View &&
            before.outputOf(old).rank() > 1 && after.outputOf(op).rank() > 1 &&
            before.outputOf(old).shape.value()[0] == 1 &&
            after.outputOf(op).shape.value()[0] != 1 && after.inputOf(op).rank() > 0 &&
            after.inputOf(op).shape.value()[0] == 1) {
            return badInput(
                "'{}' ({}) has fixed sizes, and would turn the extra pixels into a batch of {}",
                shortened(op.name), op.type, after.outputOf(op).shape.value()[0]);
        }
    }
    return {};
}

}  // namespace fitscope
