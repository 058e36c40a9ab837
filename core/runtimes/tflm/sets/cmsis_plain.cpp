#include "core/runtimes/tflm/sets/geometry.hpp"
#include "core/runtimes/tflm/sets/tables.hpp"

// CMSIS-NN without vector instructions. Its other two sets build on this one.
namespace fitscope::tflm {
namespace cmsis_plain {
namespace {

// Two windows, widened to 16 bits.
Bytes columnBytes(const Convolution& conv) {
    return 4 * aligned(conv.patch(), 4);
}

std::optional<Scratch> convolution(const Call& call) {
    const Convolution conv(call);
    if (call.isInt16()) {
        return Scratch{4 * conv.patch()};
    }
    return call.isInt8() && !isDirect(conv) ? Scratch{columnBytes(conv)} : Scratch();
}

std::optional<Scratch> depthwise(const Call& /*call*/) {
    return Scratch();
}

// Unlike the reference kernel, it sums only a few rows at a time.
std::optional<Scratch> transposedConvolution(const Call& call) {
    if (!call.isInt8()) {
        return std::nullopt;
    }
    const Convolution conv(call);
    if (isReversible(conv)) {
        return Scratch{columnBytes(conv), product(conv.patch(), conv.outputs)};
    }
    const std::int64_t width = product(conv.columns.input - 1, conv.columns.stride) +
                               std::max(conv.columns.kernel, conv.rows.stride);
    return Scratch{product(4, conv.outputs, width, std::max(conv.rows.kernel, conv.rows.stride)),
                   0};
}

std::optional<Scratch> dense(const Call& call) {
    return isPointwiseDense(call) && call.filter().scales() <= 1
               ? Scratch{product(8, call.output().depth())}
               : Scratch();
}

std::optional<Scratch> lstmGates(const Call& call) {
    return isInteger(call.data().type) ? std::optional(Scratch(3, call.input(19).bytes()))
                                       : std::nullopt;
}

std::optional<Bytes> noTablesForFloat(const Call& call) {
    return isFloat(call.data().type) ? std::optional<Bytes>(0) : std::nullopt;
}

std::optional<Bytes> lstmSums(const Call& call) {
    const Bytes sums = product(call.isInt16() ? 8 : 4, call.input(19).depth());
    return isInteger(call.data().type) ? 8 * aligned(sums) : 0;
}

std::optional<Objection> denseLimits(const Call& call) {
    if (!call.isInt16() || call.filter().scales() <= 1) {
        return std::nullopt;
    }
    return Objection{"per-channel int16 FULLY_CONNECTED",
                     "has no per-channel int16 FULLY_CONNECTED in CMSIS-NN",
                     "Convert again with the converter's "
                     "_experimental_disable_per_channel_quantization_for_dense_layers set."};
}

std::optional<Objection> productLimits(const Call& call) {
    if (std::max(call.input(0).rank(), call.input(1).rank()) <= 4) {
        return std::nullopt;
    }
    return Objection{"BATCH_MATMUL of over 4 axes",
                     "takes at most 4 axes in CMSIS-NN's BATCH_MATMUL",
                     "Merge the leading axes with a reshape, and convert again."};
}

}  // namespace
}  // namespace cmsis_plain

const KernelTables& cmsisPlainTables() {
    namespace set = cmsis_plain;
    static const KernelTables kTables = {
        .base = &referenceTables(),
        .versions = "tflite-micro 90b983c2b and CMSIS-NN 4ab83cc3c, built for speed",
        .records = {{"AVERAGE_POOL_2D MAX_POOL_2D", 88},
                    {"BATCH_MATMUL", 115},
                    {"FULLY_CONNECTED", 85},
                    {"UNIDIRECTIONAL_SEQUENCE_LSTM", 928}},
        .extras = {{"CONV_2D DEPTHWISE_CONV_2D", set::noTablesForFloat},
                   {"UNIDIRECTIONAL_SEQUENCE_LSTM", set::lstmSums}},
        .scratch = {{"CONV_2D", set::convolution},
                    {"DEPTHWISE_CONV_2D", set::depthwise},
                    {"TRANSPOSE_CONV", set::transposedConvolution},
                    {"FULLY_CONNECTED", set::dense},
                    {"UNIDIRECTIONAL_SEQUENCE_LSTM", set::lstmGates}},
        .limits = {{"FULLY_CONNECTED", set::denseLimits}, {"BATCH_MATMUL", set::productLimits}}};
    return kTables;
}

}  // namespace fitscope::tflm
