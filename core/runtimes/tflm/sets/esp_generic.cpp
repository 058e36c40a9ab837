#include "core/runtimes/tflm/sets/geometry.hpp"
#include "core/runtimes/tflm/sets/tables.hpp"

// ESP-NN without vector instructions. Its other two sets build on this one. Enums take four bytes
// on these chips, which makes some records larger.
namespace fitscope::tflm {
namespace esp_generic {
namespace {

std::optional<Scratch> exponentials(const Call& call) {
    return call.isInt8() ? Scratch{product(4, call.data().length(1))} : Scratch();
}

std::optional<Objection> convolutionLimits(const Call& call) {
    if (!call.isInt8() || !Convolution(call).grouped) {
        return std::nullopt;
    }
    return Objection{"grouped CONV_2D", "has no grouped CONV_2D in ESP-NN, and aborts",
                     "Give each group a convolution of its own, and convert again."};
}

}  // namespace
}  // namespace esp_generic

const KernelTables& espGenericTables() {
    static const KernelTables kTables = {
        .base = &referenceTables(),
        .versions =
            "esp-tflite-micro 99f49e149 and ESP-NN 1.2.3, whose scratch changes between releases",
        .tensorBytes = 40,
        .records = {{"TRANSPOSE_CONV", 100},
                    {"ADD SUB", 72},
                    {"FULLY_CONNECTED", 64},
                    {"SVDF", 60},
                    {"MUL", 52},
                    {"DIV MIRROR_PAD", 36},
                    {"L2_NORMALIZATION", 20},
                    {"CAST", 8},
                    {"ARG_MAX ARG_MIN SHAPE", 4}},
        .scratch = {{"SOFTMAX", esp_generic::exponentials}},
        .limits = {{"CONV_2D", esp_generic::convolutionLimits}}};
    return kTables;
}

}  // namespace fitscope::tflm
