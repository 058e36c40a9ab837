#include "core/runtimes/tflm/sets/geometry.hpp"
#include "core/runtimes/tflm/sets/tables.hpp"

// ESP-NN on the ESP32-P4.
namespace fitscope::tflm {
namespace esp_p4 {
namespace {

Bytes convolutionBytes(const Convolution& conv) {
    if (conv.isPointwise()) {
        return conv.inputs < 16 ? (20 * conv.outputs) + 64 : espPointwiseBytes(conv) + 32;
    }
    const Bytes sums = (4 * conv.outputs) + 32;
    if (!conv.pads() && product(conv.columns.kernel, conv.inputs) >= 16) {
        return sums + product(conv.taps(), aligned(conv.inputs), conv.outputs);
    }
    if (conv.patch() >= 16) {
        return sums + conv.patch();
    }
    // A padded input near 32 KiB is tiled, and takes less than this.
    return sums + product(16, conv.taps(), conv.outputs) +
           (conv.pads() ? conv.paddedInput() : 16 * conv.inputPixels());
}

std::optional<Scratch> convolution(const Call& call) {
    return call.isInt8() ? std::optional(Scratch{convolutionBytes(Convolution(call))})
                         : std::nullopt;
}

}  // namespace
}  // namespace esp_p4

const KernelTables& espP4Tables() {
    static const KernelTables kTables = {.base = &espGenericTables(),
                                         .versions = espGenericTables().versions,
                                         .tensorBytes = espGenericTables().tensorBytes,
                                         .scratch = {{"CONV_2D", esp_p4::convolution}}};
    return kTables;
}

}  // namespace fitscope::tflm
