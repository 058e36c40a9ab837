#include <algorithm>

#include "core/check/checker.hpp"

// An operator may be cut along an axis only if it does not mix the positions on it, or mixes them
// in a way that listTaps knows.
namespace fitscope {
namespace {

// The input's axis that becomes this axis of the output; kNone if the operator makes it anew.
int sourceAxis(const Operator& op, const Tensor& from, const Tensor& to, int axis) {
    if (isElementwise(op.role)) {
        return std::max(axis - (to.rank() - from.rank()), kNone);
    }
    const auto found = std::ranges::find(op.carriedAxes, axis);
    return found == op.carriedAxes.end() ? kNone : static_cast<int>(found - op.carriedAxes.begin());
}

// Whether the rows or columns of the output come from those of an input.
bool follows(const Operator& op, const Tensor& from, const Tensor& to, int side) {
    if (to.extent(side) == 1 && from.extent(side) == 1) {
        return true;
    }
    const int axis =
        to.gridAxes[side] == kNone ? kNone : sourceAxis(op, from, to, to.gridAxes[side]);
    const bool broadcast =
        isElementwise(op.role) && (axis == kNone || from.shape.value()[axis] == 1);
    if (broadcast) {
        return from.extent(side) == 1;
    }
    return axis != kNone && axis == from.gridAxes[side] &&
           (op.reach != Reach::PerPixel || from.extent(side) == to.extent(side));
}

bool inputsFollow(const Network& network, const Operator& op) {
    const Tensor& to = network.outputOf(op);
    for (int input = 0; input < countOf(op.inputs); ++input) {
        const Tensor& from = network.tensors[op.inputs[input]];
        const bool isData = input == 0 || isElementwise(op.role) || op.role == Role::Concat;
        if (isData ? !follows(op, from, to, kRows) || !follows(op, from, to, kColumns)
                   : from.pixels() != 1) {
            return false;
        }
    }
    return true;
}

bool joinsItsParts(const Network& network, const Operator& op) {
    const Tensor& output = network.outputOf(op);
    std::int64_t length = 0;
    for (const TensorId id : op.inputs) {
        if (network.tensors[id].gridAxes != output.gridAxes) {
            return false;
        }
        length += network.tensors[id].shape.value().at(op.axis);
    }
    return op.role == Role::Concat && contains(output.gridAxes, op.axis) &&
           length == output.shape.value().at(op.axis);
}

bool reachSuits(const Network& network, const Operator& op) {
    if (isOneOf(op.reach, {Reach::Whole, Reach::Unsized, Reach::Source})) {
        return true;
    }
    const Tensor& input = network.inputOf(op);
    const Tensor& output = network.outputOf(op);
    const bool hasWindow = countOf(op.sliding) == input.rank();
    switch (op.reach) {
        case Reach::View:
            return op.role == Role::View && input.elements() == output.elements();
        case Reach::Reduce:
            return isOneOf(op.role, {Role::Pool, Role::GlobalPool, Role::Reduce}) &&
                   output.elements() == input.depth();
        case Reach::Join:
            return joinsItsParts(network, op);
        case Reach::Slide:
            return isOneOf(op.role, {Role::Conv, Role::Pool, Role::Pad, Role::Slice}) &&
                   hasWindow && inputsFollow(network, op);
        case Reach::Spread:
            return op.role == Role::ConvTranspose && hasWindow && inputsFollow(network, op);
        case Reach::Resample:
            return op.role == Role::Resize && inputsFollow(network, op);
        default:
            return !isOneOf(op.role, {Role::Other, Role::Conv, Role::ConvTranspose, Role::Pool,
                                      Role::Random, Role::State, Role::Control}) &&
                   inputsFollow(network, op);
    }
}

}  // namespace

Status checkReach(const Network& network) {
    for (const Operator& op : network.operators) {
        if (!reachSuits(network, op)) {
            return badInput("operator '{}' cannot be cut as the plan assumes", op.name);
        }
    }
    return {};
}

}  // namespace fitscope
