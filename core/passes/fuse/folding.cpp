#include "core/passes/fuse/folding.hpp"

#include <algorithm>

#include "core/base/ranges.hpp"

namespace fitscope {
namespace {

bool isStillLinear(const Operator& host) {
    return hasFilter(host.role) && std::ranges::all_of(host.fused, [](const FusedStep& step) {
               using enum Family;
               return isOneOf(step.family, {BatchNormalization, Add, Sub, Mul, Div, Pad});
           });
}

std::int64_t outputChannels(const Network& network, const Operator& host) {
    const Tensor& output = network.outputOf(host);
    if (output.rank() < 2) {
        return 0;
    }
    const bool channelsLast = host.role == Role::Dense || host.ownGrid[kRows] == 1;
    return output.shape.value()[channelsLast ? output.rank() - 1 : 1];
}

}  // namespace

bool canFold(const Guest& guest, const Operator& host, const FusionRules& rules) {
    const bool takesGuests =
        hasFilter(host.role) || (host.role == Role::Arithmetic && host.family != Family::Div);
    if (!takesGuests || host.outputs.size() != 1) {
        return false;
    }
    if (rules.onlyReluAndBias) {
        const bool relu = isOneOf(guest.op.family, {Family::Relu, Family::Relu6}) &&
                          (hasFilter(host.role) || host.family == Family::Add);
        const bool bias = guest.op.role == Role::BatchNorm ||
                          (guest.op.family == Family::Add && guest.perChannel);
        return !guest.afterQuantizer && (relu || (bias && isStillLinear(host)));
    }
    return guest.op.role == Role::Activation || guest.op.role == Role::BatchNorm ||
           (guest.op.role == Role::Arithmetic && guest.perChannel);
}

void foldInto(Network& network, Operator& host, const Operator& guest) {
    const Weight* filter = network.weightOf(host, WeightUse::Filter);
    if (guest.role == Role::Activation || !isStillLinear(host) || filter == nullptr) {
        host.weights.insert(host.weights.end(), guest.weights.begin(), guest.weights.end());
    } else if (!isOneOf(guest.family, {Family::Mul, Family::Div}) &&
               network.weightOf(host, WeightUse::Bias) == nullptr) {
        const bool quantized = !isFloat(filter->type);
        host.weights.push_back(
            network.add(Weight{outputChannels(network, host),
                               quantized ? DataType::Int32 : filter->type, WeightUse::Bias}));
    }
    host.nodes.insert(host.nodes.end(), guest.nodes.begin(), guest.nodes.end());
    host.fused.push_back({guest.family, guest.coefficients});
    host.fused.insert(host.fused.end(), guest.fused.begin(), guest.fused.end());
}

void foldPad(const Network& network, const Operator& pad, Operator& reader) {
    const Tensor& before = network.inputOf(pad);
    const Tensor& after = network.outputOf(pad);
    if (!before.shape || !after.shape || countOf(pad.sliding) != before.rank() ||
        reader.sliding.size() != pad.sliding.size()) {
        return;
    }
    for (int axis = 0; axis < before.rank(); ++axis) {
        const std::int64_t added = (*after.shape)[axis] - (*before.shape)[axis];
        const std::int64_t leading = pad.sliding[axis].pad;
        if (leading < 0 || added < leading || (added > 0 && !contains(reader.ownGrid, axis))) {
            return;
        }
    }
    for (int axis = 0; axis < before.rank(); ++axis) {
        reader.sliding[axis].pad += pad.sliding[axis].pad;
    }
    reader.inputs[0] = pad.inputs[0];
    reader.fused.insert(reader.fused.begin(), {Family::Pad});
    reader.nodes.insert(reader.nodes.begin(), pad.nodes.begin(), pad.nodes.end());
}

}  // namespace fitscope
