#include "core/ops/axes.hpp"
#include "core/ops/call.hpp"

namespace fitscope::ops {
namespace {

void requireFeatures(const Call& call, std::int64_t expected) {
    if (call.shape().back() != expected) {
        reject("its weights take {} features, but its input is {}", expected,
               formatShape(call.shape()));
    }
}

Shapes recurrentShapes(const Call& call) {
    const Shape& input = call.shapeOfRank(0, 3);
    // The quantized kind stores its weights transposed.
    const int featureAxis = call.node().domain.empty() ? 2 : 1;
    requireFeatures(call, call.shapeOfRank(1, 3)[featureAxis]);
    const std::int64_t hidden = call.shapeOfRank(2, 3)[featureAxis];
    const std::int64_t directions = call.node().text("direction") == "bidirectional" ? 2 : 1;
    const bool batchFirst = call.flag("layout");
    const Shape state =
        batchFirst ? Shape{input[0], directions, hidden} : Shape{directions, input[1], hidden};
    if (call.has(5) && call.shape(5) != state) {
        reject("its initial state is {}, but its input {} needs {}", formatShape(call.shape(5)),
               formatShape(input), formatShape(state));
    }
    return {withNewAxis(state, batchFirst ? 1 : 0, input[batchFirst ? 1 : 0]), state, state};
}

// Each step of each sequence meets every weight once.
void recurrentWork(const Call& call, Operator& op) {
    const Shape& input = call.shapeOfRankFrom(0, 1);
    const std::int64_t steps = elementCount(partOf(input, 0, countOf(input) - 1));
    for (int index = 0; index < countOf(call.node().inputs); ++index) {
        if (call.has(index) && call.rule().uses.of(index) == Filter) {
            op.macs = cappedAdd(op.macs, cappedMultiply(steps, elementCount(call.shape(index))));
        }
    }
}

Shapes sequenceLstmShapes(const Call& call) {
    constexpr int kOutputGateWeights = 4;
    constexpr int kOutputGateRecurrence = 8;
    constexpr int kOutputState = 18;
    const Shape& input = call.shapeOfRank(0, 3);
    requireFeatures(call, call.shapeOfRank(kOutputGateWeights, 2)[1]);
    const std::int64_t outputs = call.shapeOfRank(kOutputGateRecurrence, 2)[1];
    const std::int64_t batch = input[call.flag("time_major") ? 1 : 0];
    if (times(batch, outputs) != elementCount(call.shape(kOutputState))) {
        reject("its state is fixed at {}, which does not suit a batch of {}",
               formatShape(call.shape(kOutputState)), batch);
    }
    return {withAxis(input, 2, outputs)};
}

}  // namespace

Rules recurrentRules() {
    return {
        {.names = "RNN GRU LSTM",
         .shapes = recurrentShapes,
         .uses = {Data, Filter, Filter, Bias, Data},
         .geometry = recurrentWork},
        {.names = "ms.DynamicQuantizeLSTM=LSTM",
         .shapes = recurrentShapes,
         .uses = {Data, Filter, Filter, Bias, Data, Data, Data, Data, Setting},
         .geometry = recurrentWork},
        {.names = "tf.UNIDIRECTIONAL_SEQUENCE_LSTM=LSTM",
         .shapes = sequenceLstmShapes,
         .uses = {Data, Filter, Filter, Filter, Filter, Filter, Filter, Filter, Filter, Data, Data,
                  Data, Bias, Bias, Bias, Bias, Filter, Bias, Data},
         .geometry = recurrentWork},
        {.names = "tf.LSTM",
         .uses = {Data, Filter, Filter, Filter, Filter, Filter, Filter, Filter, Filter, Data, Data,
                  Data, Bias, Bias, Bias, Bias, Filter, Bias, Data}},
        {.names = "tf.SVDF tf.RNN tf.UNIDIRECTIONAL_SEQUENCE_RNN=RNN",
         .uses = {Data, Filter, Filter, Bias, Data},
         .geometry = recurrentWork},
    };
}

}  // namespace fitscope::ops
