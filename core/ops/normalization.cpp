#include "core/ops/axes.hpp"
#include "core/ops/call.hpp"

namespace fitscope::ops {
namespace {

Shapes batchNormShapes(const Call& call) {
    const Shape& input = call.shape();
    const Shape& scale = call.shape(1);
    if (input.size() > 1 && scale.size() == 1 && scale[0] != input[1]) {
        reject("it has {} scales for the {} channels of {}", scale[0], input[1],
               formatShape(input));
    }
    return {input, scale, scale, scale, scale};
}

DataType batchNormType(const Call& call) {
    return call.type(call.output() == 0 ? 0 : 3);
}

void softmaxGeometry(const Call& call, Operator& op) {
    // Before opset 13, everything from the axis on was one row.
    const bool flattens = !call.isTfLite() && call.integer("opset", call.node().opset) < 13;
    const int axis = call.axis(flattens ? 1 : -1);
    op.carriedAxes = carryAllBut(call.rank(), axesBetween(axis, flattens ? call.rank() : axis + 1));
}

void oneAxisGeometry(const Call& call, Operator& op) {
    op.carriedAxes = carryAllBut(call.rank(), {call.axis(-1)});
}

void acrossChannelsGeometry(const Call& call, Operator& op) {
    op.carriedAxes = carryAllBut(call.rank(), {call.channelsLast() ? call.rank() - 1 : 1});
}

std::vector<int> layerAxes(const Call& call) {
    return axesBetween(call.axis(-1), call.rank());
}

// The result, two statistics, and for the kinds with a skip input, the sum.
Shapes layerNormShapes(const Call& call) {
    const Shape statistics = reduced(call.shape(), layerAxes(call), true);
    return {call.shape(), statistics, statistics, call.shape()};
}

DataType layerNormType(const Call& call) {
    const bool statistic = call.output() == 1 || call.output() == 2;
    return statistic ? typeAttribute(call, "stash_type", DataType::Float32) : call.type(0);
}

void layerNormGeometry(const Call& call, Operator& op) {
    if (call.outputCount() == 1) {
        op.carriedAxes = carryAllBut(call.rank(), layerAxes(call));
    }
}

Shapes embeddingNormShapes(const Call& call) {
    const Shape& tokens = call.shapeOfRank(0, 2);
    const Shape embedded = joined(tokens, {call.shapeOfRank(2, 2)[1]});
    return {embedded, Shape{tokens[0]}, embedded};
}

DataType embeddingNormType(const Call& call) {
    if (call.output() == 1) {
        return DataType::Int32;
    }
    return isFloat(call.type(2)) ? call.type(2) : DataType::Float32;
}

}  // namespace

Rules normalizationRules() {
    return {
        {.names = "BatchNormalization",
         .role = Role::BatchNorm,
         .shapes = batchNormShapes,
         .type = batchNormType},
        {.names = "Softmax LogSoftmax Hardmax ms.QLinearSoftmax=Softmax tf.SOFTMAX=Softmax "
                  "tf.LOG_SOFTMAX=LogSoftmax",
         .role = Role::AlongAxes,
         .shapes = sameShape,
         .uses = {Data, Setting},
         .geometry = softmaxGeometry},
        {.names = "LpNormalization tf.L2_NORMALIZATION=LpNormalization",
         .role = Role::AlongAxes,
         .shapes = sameShape,
         .geometry = oneAxisGeometry},
        {.names = "LRN tf.LOCAL_RESPONSE_NORMALIZATION=LRN",
         .role = Role::AlongAxes,
         .shapes = sameShape,
         .geometry = acrossChannelsGeometry},
        {.names = "LayerNormalization SimplifiedLayerNormalization=RMSNormalization",
         .role = Role::AlongAxes,
         .shapes = layerNormShapes,
         .type = layerNormType,
         .geometry = layerNormGeometry},
        {.names = "RMSNormalization",
         .role = Role::AlongAxes,
         .shapes = sameShape,
         .type = typeOfInput<1>,
         .geometry = layerNormGeometry},
        {.names = "ms.SkipLayerNormalization ms.SkipSimplifiedLayerNormalization",
         .shapes = layerNormShapes,
         .type = layerNormType},
        {.names = "InstanceNormalization GroupNormalization MeanVarianceNormalization "
                  "ms.GroupNorm=GroupNormalization ms.BiasSoftmax",
         .shapes = sameShape},
        {.names = "ms.EmbedLayerNormalization ms.QEmbedLayerNormalization",
         .shapes = embeddingNormShapes,
         .type = embeddingNormType},
    };
}

}  // namespace fitscope::ops
