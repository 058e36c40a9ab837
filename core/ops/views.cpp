#include <algorithm>

#include "core/base/ranges.hpp"
#include "core/ops/axes.hpp"
#include "core/ops/folding.hpp"

namespace fitscope::ops {
namespace {

Shape requestedShape(const Call& call) {
    // TFLite falls back on its options when the shape input is no list.
    const bool useOptions = call.isTfLite() && call.has(1) && call.shape(1).size() != 1;
    Shape shape = call.requiredList("shape", useOptions ? kNone : 1);
    if (countOf(shape) > limits::kRank) {
        reject("its rank of {} is over the limit of {}", shape.size(), limits::kRank);
    }
    for (int axis = 0; axis < countOf(shape); ++axis) {
        if (shape[axis] == 0 && !call.flag("allowzero") && !call.isTfLite()) {
            shape[axis] = call.shape()[normalAxis(axis, call.rank())];
        }
    }
    return shape;
}

Shapes reshapeShapes(const Call& call) {
    const Shape requested = requestedShape(call);
    Shape shape = requested;
    const auto open = std::ranges::find(shape, -1);
    if (open != shape.end()) {
        *open = 1;
    }
    if (std::ranges::any_of(shape, [](std::int64_t size) { return size < 0; })) {
        reject("its shape {} has a negative dimension", formatShape(requested));
    }
    if (open != shape.end()) {
        *open = elementCount(call.shape()) / std::max<std::int64_t>(elementCount(shape), 1);
    }
    // A shape without an open axis holds even for an input of unknown size.
    if (call.input(0).shape && elementCount(shape) != elementCount(call.shape())) {
        reject("it cannot reshape {} to the fixed shape {}", formatShape(call.shape()),
               formatShape(requested));
    }
    return {shape};
}

Shapes flattenShapes(const Call& call) {
    const int axis = call.integer("axis", 1) == call.rank() ? call.rank() : call.axis(1);
    return {Shape{elementCount(partOf(call.shape(), 0, axis)),
                  elementCount(partOf(call.shape(), axis))}};
}

Shapes squeezeShapes(const Call& call) {
    Shape shape = call.shape();
    const std::vector<int> axes = normalAxes(call.list("axes", 1).value_or(Shape()), call.rank());
    for (const int axis : axes) {
        if (shape[axis] != 1) {
            reject("it cannot remove axis {} of {}", axis, formatShape(shape));
        }
    }
    if (axes.empty()) {
        std::erase(shape, 1);
    }
    return {reduced(shape, axes, false)};
}

Shapes unsqueezeShapes(const Call& call) {
    Shape shape = call.shape();
    const Shape listed = call.requiredList("axes", 1);
    if (countOf(listed) > limits::kRank) {
        reject("it adds {} axes, over the rank limit of {}", listed.size(), limits::kRank);
    }
    std::vector<int> axes = normalAxes(listed, call.rank() + countOf(listed));
    std::ranges::sort(axes);
    for (const int axis : axes) {
        shape = withNewAxis(shape, axis, 1);
    }
    return {shape};
}

// An axis survives if the result has one of its length with as many elements in front.
void viewGeometry(const Call& call, Operator& op) {
    const Shape& input = call.shape();
    const Shape& output = call.result();
    for (int axis = 0; axis < countOf(input); ++axis) {
        int found = kNone;
        for (int target = 0; target < countOf(output) && found == kNone; ++target) {
            if (output[target] == input[axis] && !contains(op.carriedAxes, target) &&
                elementCount(partOf(output, 0, target)) == elementCount(partOf(input, 0, axis))) {
                found = target;
            }
        }
        op.carriedAxes.push_back(found);
    }
}

Rule viewRule(std::string_view names, Shapes (*shapes)(const Call&)) {
    return {names, Role::View, shapes, {Data, Setting}, nullptr, viewGeometry, foldCopy};
}

}  // namespace

Rules viewRules() {
    return {
        viewRule("Reshape tf.RESHAPE=Reshape", reshapeShapes),
        viewRule("Flatten", flattenShapes),
        viewRule("Squeeze tf.SQUEEZE=Squeeze", squeezeShapes),
        viewRule("Unsqueeze ms.ExpandDims=Unsqueeze tf.EXPAND_DIMS=Unsqueeze", unsqueezeShapes),
    };
}

}  // namespace fitscope::ops
