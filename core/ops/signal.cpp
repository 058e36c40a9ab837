#include "core/ops/axes.hpp"
#include "core/ops/call.hpp"

namespace fitscope::ops {
namespace {

std::int64_t binsOf(std::int64_t length, bool oneSided) {
    return oneSided ? (length / 2) + 1 : length;
}

Shapes fourierShapes(const Call& call) {
    const Shape& input = call.shapeOfRankFrom(0, 2);
    const int axis = call.has(2) ? normalAxis(call.integerAt(2), call.rank())
                                 : call.axis(call.node().opset < 20 ? 1 : -2);
    const bool oneSided = call.flag("onesided");
    if (oneSided && call.flag("inverse")) {  // From half a spectrum to a real signal.
        const std::int64_t length = call.has(1) ? call.integerAt(1) : 2 * (input[axis] - 1);
        return {withAxis(withAxis(input, axis, length), -1, 1)};
    }
    const std::int64_t length = call.has(1) ? call.integerAt(1) : input[axis];
    return {withAxis(withAxis(input, axis, binsOf(length, oneSided)), -1, 2)};
}

Shapes shortTimeFourierShapes(const Call& call) {
    const Shape& signal = call.shapeOfRankFrom(0, 2);
    const std::int64_t step = requirePositive(call.integerAt(1), "frame step");
    const std::int64_t length = call.has(3) ? call.integerAt(3) : call.shapeOfRank(2, 1)[0];
    if (requirePositive(length, "frame length") > signal[1]) {
        reject("its frame of {} does not fit its signal of {}", length, signal[1]);
    }
    return {Shape{signal[0], ((signal[1] - length) / step) + 1,
                  binsOf(length, call.integer("onesided", 1) != 0), 2}};
}

Shapes taperShapes(const Call& call) {
    return {Shape{call.integerAt(0)}};
}

Shapes melMatrixShapes(const Call& call) {
    return {Shape{binsOf(call.integerAt(1), true), call.integerAt(0)}};
}

DataType signalType(const Call& call) {
    return typeAttribute(call, "output_datatype", DataType::Float32);
}

}  // namespace

Rules signalRules() {
    return {
        {.names = "DFT", .shapes = fourierShapes, .uses = {Data, Setting}},
        {.names = "STFT", .shapes = shortTimeFourierShapes, .uses = {Data, Setting, Data, Setting}},
        {.names = "BlackmanWindow HammingWindow HannWindow",
         .shapes = taperShapes,
         .uses = {Setting},
         .type = signalType},
        {.names = "MelWeightMatrix",
         .shapes = melMatrixShapes,
         .uses = {Setting},
         .type = signalType},
    };
}

}  // namespace fitscope::ops
