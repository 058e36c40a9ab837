#include "core/runtimes/tflm/sets/geometry.hpp"
#include "core/runtimes/tflm/sets/tables.hpp"

namespace fitscope::tflm {
namespace reference {
namespace {

std::optional<Scratch> unpackedFilter(const Call& call) {
    return call.filter().type == DataType::Int4 ? Scratch{call.filter().elements()} : Scratch();
}

// It sums the whole output at once.
std::optional<Scratch> transposedConvolution(const Call& call) {
    if (call.isInt16() && call.input(3).type == DataType::Int16) {
        return Scratch{product(8, call.output().elements()), product(8, call.output().depth())};
    }
    return isInteger(call.data().type)
               ? Scratch{product(call.isInt16() ? 8 : 4, call.output().elements())}
               : Scratch();
}

std::optional<Scratch> reductionIndices(const Call& call) {
    return Scratch{product(4, call.data().rank()), product(4, call.input(1).elements())};
}

std::optional<Scratch> sums(const Call& call) {
    Scratch scratch = reductionIndices(call).value();
    if (isInteger(call.data().type)) {
        scratch.insert(scratch.begin(), product(4, call.output().elements()));
    }
    return scratch;
}

std::optional<Scratch> svdf(const Call& call) {
    Scratch scratch = {product(4, call.data().length(0), call.filter().length(0))};
    if (isInteger(call.data().type)) {
        scratch.push_back(product(4, call.output().elements()));
    }
    return scratch;
}

std::optional<Scratch> lstmGates(const Call& call) {
    return Scratch(4, call.input(19).bytes());
}

std::optional<Scratch> mirrorIndices(const Call& call) {
    return Scratch(2, product(4, call.data().rank()));
}

std::optional<Scratch> inputPointers(const Call& call) {
    return Scratch{product(4, countOf(call.inputs))};
}

std::optional<Scratch> baseAddresses(const Call& call) {
    const int operands = countOf(call.inputs) + countOf(call.outputs);
    return Scratch{product(8, operands), product(4, operands)};
}

std::optional<Scratch> detection(const Call& call) {
    const std::int64_t boxes = call.input(0).length(1);
    const std::int64_t classes = call.input(1).length(2);
    const std::int64_t found = call.output().length(1);
    Scratch scratch = {boxes};
    for (const std::int64_t words : Shape{4, classes, 1, 1, found, found, 1, found,
                                          std::max(classes, found), std::min(boxes, found)}) {
        scratch.push_back(product(4, boxes, words));
    }
    return scratch;
}

std::optional<Bytes> channelTables(const Call& call) {
    return call.kernel != "FULLY_CONNECTED" || call.filter().scales() > 1 ? channelTableBytes(call)
                                                                          : 0;
}

std::optional<Bytes> transposedCopies(const Call& call) {
    const auto copyOf = [&](int index) { return aligned(call.input(index).bytes()) + 48; };
    return (call.transposed[0] ? copyOf(0) : 0) + (call.transposed[1] ? 0 : copyOf(1));
}

std::optional<Bytes> softmaxTables(const Call& call) {
    return call.isInt16() ? 2080 : 0;
}

}  // namespace
}  // namespace reference

const KernelTables& referenceTables() {
    using namespace reference;
    static const KernelTables kTables = {
        .versions = "tflite-micro 90b983c2b",
        .records =
            {
                {"CONV_2D DEPTHWISE_CONV_2D", 92},
                {"TRANSPOSE_CONV", 96},
                {"FULLY_CONNECTED", 53},
                {"BATCH_MATMUL", 83},
                {"AVERAGE_POOL_2D MAX_POOL_2D L2_POOL_2D", 72},
                {"ADD SUB", 66},
                {"MUL MEAN SUM REDUCE_ALL REDUCE_MAX REDUCE_MIN", 49},
                {"UNIDIRECTIONAL_SEQUENCE_LSTM", 704},
                {"ELU", 256},
                {"STRIDED_SLICE", 120},
                {"SQUARED_DIFFERENCE", 112},
                {"SOFTMAX", 68},
                {"PAD PADV2", 64},
                {"SVDF", 56},
                {"CUMSUM", 50},
                {"ADD_N", 48},
                {"CONCATENATION GATHER", 40},
                {"RESHAPE SQUEEZE LEAKY_RELU DEPTH_TO_SPACE SPACE_TO_DEPTH", 36},
                {"DIV MIRROR_PAD", 33},
                {"QUANTIZE DEQUANTIZE RELU PRELU HARD_SWISH ABS RSQRT LOG_SOFTMAX GATHER_ND "
                 "EMBEDDING_LOOKUP EQUAL NOT_EQUAL GREATER GREATER_EQUAL LESS LESS_EQUAL",
                 32},
                {"VAR_HANDLE WHILE IF", 24},
                {"CALL_ONCE", 20},
                {"L2_NORMALIZATION", 17},
                {"LOGISTIC TANH RELU6 SELECT_V2 SPACE_TO_BATCH_ND ethos-u", 16},
                {"PACK UNPACK", 8},
                {"SPLIT SPLIT_V", 4},
                {"CAST RESIZE_BILINEAR RESIZE_NEAREST_NEIGHBOR", 2},
                {"ARG_MAX ARG_MIN SHAPE", 1},
            },
        .extras = {{"CONV_2D DEPTHWISE_CONV_2D TRANSPOSE_CONV FULLY_CONNECTED", channelTables},
                   {"BATCH_MATMUL", transposedCopies},
                   {"SOFTMAX", softmaxTables}},
        .scratch = {{"CONV_2D DEPTHWISE_CONV_2D FULLY_CONNECTED", unpackedFilter},
                    {"TRANSPOSE_CONV", transposedConvolution},
                    {"MEAN SUM", sums},
                    {"REDUCE_ALL REDUCE_MAX REDUCE_MIN", reductionIndices},
                    {"SVDF", svdf},
                    {"UNIDIRECTIONAL_SEQUENCE_LSTM", lstmGates},
                    {"MIRROR_PAD", mirrorIndices},
                    {"ADD_N", inputPointers},
                    {"ethos-u", baseAddresses},
                    {"TFLite_Detection_PostProcess", detection}}};
    return kTables;
}

}  // namespace fitscope::tflm
