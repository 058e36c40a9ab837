#include "core/runtimes/tflm/sets/geometry.hpp"
#include "core/runtimes/tflm/sets/tables.hpp"

// CMSIS-NN with Helium.
namespace fitscope::tflm {
namespace cmsis_mve {
namespace {

// Four windows.
Bytes columnBytes(const Convolution& conv) {
    return 4 * aligned(conv.patch());
}

// Over a single row it copies only the padded ends.
std::optional<Bytes> rowEndBytes(const Convolution& conv) {
    const Side& row = conv.columns;
    if (conv.grouped || conv.rows.input != 1 || conv.rows.kernel != 1 || conv.dilated() ||
        product(row.stride, conv.inputs) % 4 != 0) {
        return std::nullopt;
    }
    const std::int64_t odd = row.overhang() % 2;
    const std::int64_t rightPad = row.pad() + odd;
    const std::int64_t rightOutputs =
        rightPad == 0 ? 0 : ceilDivide(std::max<std::int64_t>(rightPad, 1), row.stride);
    if (rightOutputs + ceilDivide(row.pad(), row.stride) > row.output) {
        return std::nullopt;
    }
    const std::int64_t right = row.kernel - 1 + (odd != 0 ? rightOutputs : row.pad());
    return product(conv.inputs, std::max(row.kernel + row.pad(), right));
}

std::optional<Scratch> convolution(const Call& call) {
    const Convolution conv(call);
    if (call.isInt16()) {
        return Scratch{8 * aligned(conv.patch(), 8)};
    }
    return call.isInt8() && !isDirect(conv) ? Scratch{rowEndBytes(conv).value_or(columnBytes(conv))}
                                            : Scratch();
}

std::optional<Scratch> depthwise(const Call& call) {
    const Convolution conv(call);
    if (call.isInt8() && conv.isPlainDepthwise()) {
        return Scratch{product(496, conv.taps())};
    }
    if (call.isInt8() && conv.inputs == 1 && conv.outputs > 1) {  // It runs as a convolution.
        return Scratch{product(conv.taps(), conv.outputs) +
                       (isDirect(conv) ? 0 : columnBytes(conv))};
    }
    return Scratch();
}

std::optional<Scratch> transposedConvolution(const Call& call) {
    const Convolution conv(call);
    if (!call.isInt8() || !isReversible(conv)) {
        return std::nullopt;
    }
    return Scratch{columnBytes(conv), product(conv.patch(), conv.outputs)};
}

std::optional<Scratch> columnSums(const Call& call) {
    return call.isInt8() ? Scratch{product(4, call.output().depth())} : Scratch();
}

std::optional<Bytes> denseSums(const Call& call) {
    if (!call.isInt8() || call.filter().type != DataType::Int8 || isPointwiseDense(call)) {
        return std::nullopt;
    }
    return cmsisPlainTables().extrasOf(call) + aligned(product(4, call.output().depth()));
}

std::optional<Bytes> filterSums(const Call& call) {
    return call.isInt8() ? aligned(product(4, call.filter().length(0))) : 0;
}

}  // namespace
}  // namespace cmsis_mve

const KernelTables& cmsisMveTables() {
    namespace set = cmsis_mve;
    static const KernelTables kTables = {
        .base = &cmsisPlainTables(),
        .versions = cmsisPlainTables().versions,
        .extras = {{"FULLY_CONNECTED", set::denseSums}, {"SVDF", set::filterSums}},
        .scratch = {{"CONV_2D", set::convolution},
                    {"DEPTHWISE_CONV_2D", set::depthwise},
                    {"TRANSPOSE_CONV", set::transposedConvolution},
                    {"BATCH_MATMUL", set::columnSums}}};
    return kTables;
}

}  // namespace fitscope::tflm
