#include "core/passes/whatif/channel_rules.hpp"

#include <algorithm>

#include "core/graph/skips.hpp"
#include "core/passes/whatif/channels.hpp"

namespace fitscope {
namespace {

constexpr int kSeveralAxes = -2;

int changedAxis(const Shape& before, const Shape& after) {
    int found = kNone;
    for (int axis = 0; axis < countOf(before); ++axis) {
        if (before[axis] != after[axis]) {
            found = found == kNone ? axis : kSeveralAxes;
        }
    }
    return found;
}

class ChannelRule {
public:
    ChannelRule(const Network& original, Network& network, OpId index)
        : original_(original), network_(network), op_(network.operators[index]) {}

    bool apply(double factor) {
        if (op_.inputs.empty() || op_.outputs.empty() || op_.reach == Reach::Unsized ||
            !original_.inputOf(op_).shape || !original_.outputOf(op_).shape) {
            return false;
        }
        if (isElementwise(op_.role)) {
            return broadcast();
        }
        if (op_.role == Role::Concat) {
            return concatenate();
        }
        const int axis = changedAxis(was(op_.inputs[0]), is(op_.inputs[0]));
        if (axis == kSeveralAxes || std::any_of(op_.inputs.begin() + 1, op_.inputs.end(),
                                                [&](TensorId id) { return changed(id); })) {
            return false;
        }
        if (hasFilter(op_.role)) {
            return network_.weightOf(op_, WeightUse::Filter) != nullptr &&
                   (op_.role == Role::Dense ? dense(axis, factor) : convolve(axis, factor));
        }
        return axis >= 0 && passOn(axis);
    }

    [[nodiscard]] bool changed(TensorId id) const {
        return original_.tensors[id].shape != network_.tensors[id].shape;
    }

private:
    [[nodiscard]] const Shape& was(TensorId id) const {
        return original_.tensors[id].shape.value();
    }
    [[nodiscard]] Shape& is(TensorId id) { return network_.tensors[id].shape.value(); }

    // Weights that others share must not change for them, so each gets a copy.
    void resizeWeights(std::int64_t oldChannels, std::int64_t channels,
                       std::int64_t filterElements = 0) {
        for (WeightId& id : op_.weights) {
            Weight weight = network_.weights[id];
            const bool filter = filterElements > 0 && weight.use == WeightUse::Filter;
            if (filter || weight.elements == oldChannels) {
                weight.elements = filter ? filterElements : channels;
                weight.scaleCount = weight.scaleCount == oldChannels ? channels : weight.scaleCount;
                weight.value = ValueId::None;
                id = network_.add(weight);
            }
        }
    }

    bool setFilter(int outputAxis, std::int64_t channels, std::int64_t filterElements) {
        const std::int64_t oldElements = network_.weightOf(op_, WeightUse::Filter)->elements;
        if (oldElements == 0) {
            return false;
        }
        op_.macs = cappedMultiply(op_.macs / oldElements, filterElements);
        resizeWeights(was(op_.outputs[0])[outputAxis], channels, filterElements);
        is(op_.outputs[0])[outputAxis] = channels;
        return true;
    }

    bool convolve(int axis, double factor) {
        const int inputAxis = channelAxis(network_.inputOf(op_));
        const int outputAxis = channelAxis(network_.outputOf(op_));
        if (inputAxis == kNone || outputAxis == kNone || op_.sliding.empty() ||
            (axis != kNone && axis != inputAxis)) {
            return false;
        }
        const std::int64_t inputs = is(op_.inputs[0])[inputAxis];
        const std::int64_t oldOutputs = was(op_.outputs[0])[outputAxis];
        const bool depthwise = !choosesChannels(original_, op_);
        const std::int64_t groups = depthwise ? inputs : op_.groups;
        const std::int64_t outputs =
            depthwise ? oldOutputs / op_.groups * inputs : scaledChannels(oldOutputs, factor);
        if (inputs % groups != 0 || outputs % groups != 0) {
            return false;
        }
        std::int64_t elements = cappedMultiply(outputs, inputs / groups);
        for (const Sliding& sliding : op_.sliding) {
            elements = cappedMultiply(elements, sliding.kernel);
        }
        op_.groups = groups;
        return setFilter(outputAxis, outputs, elements);
    }

    bool dense(int axis, double factor) {
        const Shape& input = was(op_.inputs[0]);
        const Shape& output = was(op_.outputs[0]);
        if (input.empty() || output.empty() || output.back() == 0 ||
            (axis != kNone && axis != countOf(input) - 1)) {
            return false;
        }
        const std::int64_t features =
            network_.weightOf(op_, WeightUse::Filter)->elements / output.back();
        if (input.back() == 0 || features % input.back() != 0) {
            return false;
        }
        const std::int64_t outputs = scaledChannels(output.back(), factor);
        return setFilter(
            countOf(output) - 1, outputs,
            cappedMultiply(cappedMultiply(features / input.back(), is(op_.inputs[0]).back()),
                           outputs));
    }

    bool broadcast() {
        const Shape& before = was(op_.outputs[0]);
        Shape shape = before;
        std::vector<bool> set(shape.size());
        for (const TensorId id : op_.inputs) {
            const int shift = countOf(shape) - countOf(is(id));
            for (int axis = 0; shift >= 0 && axis < countOf(is(id)); ++axis) {
                if (was(id)[axis] == 1 && is(id)[axis] == 1) {
                    continue;
                }
                if (set[axis + shift] && shape[axis + shift] != is(id)[axis]) {
                    return false;
                }
                shape[axis + shift] = is(id)[axis];
                set[axis + shift] = true;
            }
        }
        const int axis = changedAxis(before, shape);
        if (axis == kNone) {
            return true;
        }
        if (axis == kSeveralAxes || std::ranges::any_of(op_.weights, [&](WeightId id) {
                return !isOneOf(network_.weights[id].elements, {std::int64_t{1}, before[axis]});
            })) {
            return false;
        }
        resizeWeights(before[axis], shape[axis]);
        is(op_.outputs[0]) = shape;
        return true;
    }

    bool concatenate() {
        if (!op_.weights.empty() || op_.carriedAxes.empty()) {
            return false;
        }
        Shape shape = is(op_.inputs[0]);
        std::int64_t total = 0;
        for (const TensorId id : op_.inputs) {
            total += is(id)[op_.axis];
            shape[op_.axis] = is(id)[op_.axis];
            if (shape != is(id)) {
                return false;
            }
        }
        shape[op_.axis] = total;
        is(op_.outputs[0]) = shape;
        return true;
    }

    // For an operator that has no say in the number of channels.
    bool passOn(int axis) {
        const std::int64_t before = was(op_.inputs[0])[axis];
        const std::int64_t after = is(op_.inputs[0])[axis];
        if (countOf(op_.carriedAxes) <= axis || op_.role == Role::Other) {
            return false;
        }
        const int carried = op_.carriedAxes[axis];
        const Shape& output = was(op_.outputs[0]);
        if (carried != kNone || (op_.role == Role::AlongAxes && output == was(op_.inputs[0]))) {
            const int target = carried != kNone ? carried : axis;
            if (output[target] != before) {
                return false;  // Channels are padded or sliced by fixed amounts.
            }
            resizeWeights(before, after);
            return scaleOutputs(target, before, after);
        }
        if (op_.role == Role::Split && output.size() == was(op_.inputs[0]).size()) {
            return scaleOutputs(axis, before, after);
        }
        if (op_.role == Role::View) {
            const bool flattens = output.size() == 2 && output[0] == was(op_.inputs[0])[0];
            return flattens && scaleOutputs(1, before, after);
        }
        return op_.role == Role::Reduce ||
               op_.role == Role::AlongAxes;  // The channels are reduced away.
    }

    bool scaleOutputs(int axis, std::int64_t before, std::int64_t after) {
        const auto scaled = [&](TensorId id) { return cappedMultiply(was(id)[axis], after); };
        if (std::ranges::any_of(op_.outputs, [&](TensorId id) {
                return original_.tensors[id].rank() <= axis || scaled(id) % before != 0;
            })) {
            return false;
        }
        for (const TensorId id : op_.outputs) {
            is(id)[axis] = scaled(id) / before;
        }
        return true;
    }

    const Network& original_;
    Network& network_;
    Operator& op_;
};

}  // namespace

bool followChannels(const Network& original, Network& network, OpId index, double factor,
                    bool edited) {
    ChannelRule rule(original, network, index);
    const bool touched = edited || factor != 1 ||
                         std::ranges::any_of(network.operators[index].inputs,
                                             [&](TensorId id) { return rule.changed(id); });
    return !touched || rule.apply(factor);
}

}  // namespace fitscope
