#include "core/runtimes/tflm/sets/geometry.hpp"
#include "core/runtimes/tflm/sets/tables.hpp"

// CMSIS-NN with the DSP extension.
namespace fitscope::tflm {
namespace cmsis_dsp {
namespace {

std::optional<Scratch> depthwise(const Call& call) {
    const Convolution conv(call);
    const bool direct = conv.is3x3() && call.filter().type == DataType::Int8;
    return call.isInt8() && conv.isPlainDepthwise() && !direct ? Scratch{2 * conv.patch()}
                                                               : Scratch();
}

std::optional<Scratch> channelSums(const Call& call) {
    return isInteger(call.data().type) ? Scratch{product(4, call.data().depth())} : Scratch();
}

}  // namespace
}  // namespace cmsis_dsp

const KernelTables& cmsisDspTables() {
    static const KernelTables kTables = {.base = &cmsisPlainTables(),
                                         .versions = cmsisPlainTables().versions,
                                         .scratch = {{"DEPTHWISE_CONV_2D", cmsis_dsp::depthwise},
                                                     {"AVERAGE_POOL_2D", cmsis_dsp::channelSums}}};
    return kTables;
}

}  // namespace fitscope::tflm
