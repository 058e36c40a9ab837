#include <algorithm>

#include "core/base/ranges.hpp"
#include "core/ops/axes.hpp"
#include "core/ops/folding.hpp"

namespace fitscope::ops {
namespace {

bool keepsAxes(const Call& call) {
    return call.integer("keepdims", call.isTfLite() ? 0 : 1) != 0;
}

std::vector<int> reducedAxes(const Call& call) {
    if (isOneOf(call.family(), {Family::ArgMax, Family::ArgMin}) && !call.isTfLite()) {
        return {call.axis(0)};
    }
    // The second input of a quantized reduction is its scale.
    const Shape listed =
        call.list("axes", call.node().type.starts_with("Q") ? kNone : 1).value_or(Shape());
    if (listed.empty() && !call.flag("noop_with_empty_axes") && !call.isTfLite()) {
        return axesBetween(0, call.rank());
    }
    std::vector<int> axes;  // Runtimes accept an axis twice.
    for (const std::int64_t axis : listed) {
        axes.push_back(normalAxis(axis, call.rank()));
    }
    return axes;
}

Shapes reduceShapes(const Call& call) {
    return {reduced(call.shape(), reducedAxes(call), keepsAxes(call))};
}

void reduceGeometry(const Call& call, Operator& op) {
    op.carriedAxes = carryAllBut(call.rank(), reducedAxes(call), keepsAxes(call));
}

double accumulated(Family family, double total, double next) {
    if (family == Family::ReduceMax) {
        return std::max(total, next);
    }
    if (family == Family::ReduceMin) {
        return std::min(total, next);
    }
    return family == Family::ReduceProd ? total * next : total + next;
}

Numbers foldReduction(const Call& call) {
    const Numbers& input = call.numbers(0);
    const Shape kept = reduced(call.shape(), reducedAxes(call), true);
    const Numbers targets = generate(call.shape(), [&](const Shape& position) {
        return static_cast<double>(offsetOf(kept, position));
    });
    Numbers totals;  // Each target first appears after all those before it.
    for (int index = 0; index < countOf(input); ++index) {
        const auto target = static_cast<std::size_t>(targets[index]);
        if (target == totals.size()) {
            totals.push_back(input[index]);
        } else {
            totals.at(target) = accumulated(call.family(), totals.at(target), input[index]);
        }
    }
    return totals;
}

void runningTotalGeometry(const Call& call, Operator& op) {
    op.carriedAxes = carryAllBut(call.rank(), {normalAxis(call.integerAt(1), call.rank())});
}

Shapes topKShapes(const Call& call) {
    const int axis = call.axis(-1);
    const std::int64_t count = call.has(1) ? call.integerAt(1) : call.positive("k");
    if (count > call.shape()[axis]) {
        reject("it picks {} from an axis of {}", count, call.shape()[axis]);
    }
    const Shape shape = withAxis(call.shape(), axis, count);
    return {shape, shape};
}

Shapes lossShapes(const Call& call) {
    const bool each = call.node().text("reduction", "mean") == "none";
    return {each ? call.shape(1) : Shape(), call.shape()};
}

}  // namespace

Rules reductionRules() {
    return {
        {.names = "ReduceSum ReduceMax tf.SUM=ReduceSum tf.REDUCE_MAX=ReduceMax",
         .role = Role::Reduce,
         .shapes = reduceShapes,
         .uses = {Data, Setting},
         .geometry = reduceGeometry,
         .fold = foldReduction},
        {.names = "ReduceMean ms.QLinearReduceMean=ReduceMean tf.MEAN=ReduceMean",
         .role = Role::Reduce,
         .shapes = reduceShapes,
         .uses = {Data, Setting},
         .geometry = reduceGeometry},
        {.names = "ReduceMin ReduceProd tf.REDUCE_MIN=ReduceMin tf.REDUCE_PROD=ReduceProd "
                  "tf.REDUCE_ANY=ReduceMax tf.REDUCE_ALL=ReduceMin",
         .role = Role::AlongAxes,
         .shapes = reduceShapes,
         .uses = {Data, Setting},
         .geometry = reduceGeometry,
         .fold = foldReduction},
        {.names = "ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceSumSquare",
         .role = Role::AlongAxes,
         .shapes = reduceShapes,
         .uses = {Data, Setting},
         .geometry = reduceGeometry},
        {.names = "ArgMax ArgMin tf.ARG_MAX=ArgMax tf.ARG_MIN=ArgMin",
         .role = Role::AlongAxes,
         .shapes = reduceShapes,
         .uses = {Data, Setting},
         .type = always<DataType::Int64>,
         .geometry = reduceGeometry},
        {.names = "CumSum CumProd tf.CUMSUM=CumSum",
         .role = Role::AlongAxes,
         .shapes = sameShape,
         .uses = {Data, Setting},
         .geometry = runningTotalGeometry},
        {.names = "TopK tf.TOPK_V2=TopK",
         .shapes = topKShapes,
         .uses = {Data, Setting},
         .type = valuesThenIndices},
        {.names = "NegativeLogLikelihoodLoss SoftmaxCrossEntropyLoss", .shapes = lossShapes},
    };
}

}  // namespace fitscope::ops
