#include <algorithm>

#include "core/runtimes/tflm/kernels.hpp"

namespace fitscope::tflm {
namespace {

std::vector<Bytes> transposeConvScratch(DataType type, std::int64_t outputs) {
    if (!isInteger(type)) {
        return {};
    }
    return {(type == DataType::Int16 ? 8 : 4) * outputs};
}

std::vector<Bytes> reductionScratch(bool sumsIntegers, std::int64_t outputs, Bytes rank,
                                    std::int64_t axes) {
    return {sumsIntegers ? 4 * outputs : 0, 4 * rank, 4 * axes};
}

std::int64_t lengthOf(const Operand& operand, int axis) {
    return operand.length(axis);
}

std::vector<Bytes> svdfScratch(const Call& operands) {
    const std::int64_t filters =
        cappedMultiply(lengthOf(operands.input(0), 0), lengthOf(operands.input(1), 0));
    return {cappedMultiply(4, filters),
            isInteger(operands.input(0).type) ? 4 * operands.output().elements() : 0};
}

std::vector<Bytes> detectionScratch(const Call& operands) {
    const std::int64_t boxes = lengthOf(operands.input(0), 1);
    const std::int64_t classes = lengthOf(operands.input(1), 2);
    const std::int64_t found = lengthOf(operands.output(), 1);
    const auto words = [&](std::int64_t each) { return cappedMultiply(4 * boxes, each); };
    return {boxes,
            words(4),
            words(classes),
            words(1),
            words(1),
            words(found),
            words(found),
            words(1),
            words(found),
            words(std::max(classes, found)),
            words(std::min(boxes, found))};
}

}  // namespace

std::vector<Bytes> scratchOf(const Call& operands) {
    const std::string_view type = operands.kernel;
    const auto repeated = [](int count, Bytes size) { return std::vector<Bytes>(count, size); };
    if (listsWord("CONV_2D DEPTHWISE_CONV_2D FULLY_CONNECTED", type)) {
        const Operand& filter = operands.input(1);
        return {filter.type == DataType::Int4 ? filter.elements() : 0};
    }
    if (type == "TRANSPOSE_CONV") {
        return transposeConvScratch(operands.input(2).type, operands.output().elements());
    }
    if (type == "MEAN" || type == "SUM" || type.starts_with("REDUCE_")) {
        const Operand& input = operands.input(0);
        return reductionScratch(isInteger(input.type) && !type.starts_with("REDUCE_"),
                                operands.output().elements(), input.rank(),
                                operands.input(1).elements());
    }
    if (type == "SVDF") {
        return svdfScratch(operands);
    }
    if (type == "UNIDIRECTIONAL_SEQUENCE_LSTM") {
        return repeated(4, operands.input(19).bytes());
    }
    if (type == "MIRROR_PAD") {
        return repeated(2, Bytes{4} * operands.input(0).rank());
    }
    if (type == "ADD_N") {
        return {Bytes{8} * countOf(operands.inputs)};
    }
    if (type == "ethos-u") {
        return repeated(2, Bytes{8} * (countOf(operands.inputs) + countOf(operands.outputs)));
    }
    return type == "TFLite_Detection_PostProcess" ? detectionScratch(operands)
                                                  : std::vector<Bytes>();
}

}  // namespace fitscope::tflm
