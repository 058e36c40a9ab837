#include "core/runtimes/tflm/sets/geometry.hpp"
#include "core/runtimes/tflm/sets/tables.hpp"

// ESP-NN on the ESP32-S3, whose vector code works on aligned copies of the filter and the input.
namespace fitscope::tflm {
namespace esp_s3 {
namespace {

constexpr Bytes kLargestWhole = 40 * kKiB;

// The padding that ESP-NN reckons with at the far end.
std::int64_t farPad(const Side& side) {
    return std::max<std::int64_t>(product(side.output, side.stride) + side.kernel - 1 - side.input,
                                  0);
}

Bytes convolutionBytes(const Convolution& conv) {
    const auto& [rows, columns] = std::pair(conv.rows, conv.columns);
    const Bytes filterRow = product(columns.kernel, conv.inputs);
    if (conv.isPointwise()) {
        return espPointwiseBytes(conv) + 64;
    }
    if (filterRow < 16 && conv.patch() >= 16) {
        return (4 * conv.outputs) + product(conv.outputs + 1, aligned(conv.patch())) + 96;
    }
    const Bytes filters =
        product(rows.kernel, conv.outputs,
                product(columns.kernel, aligned(conv.inputs)) + aligned(filterRow));
    const Bytes extended =
        product(columns.input + farPad(columns), rows.input + farPad(rows), conv.inputs);
    return 64 + (4 * conv.outputs) + filters + (conv.pads() ? conv.paddedInput() : 0) +
           (farPad(rows) + farPad(columns) > 0 ? extended : 0);
}

// The padded input, or three rows of it where that would be large.
Bytes paddedCopyBytes(const Convolution& conv) {
    const std::int64_t across = conv.pads() ? 2 * conv.columns.pad() : farPad(conv.columns);
    const std::int64_t down = conv.pads() ? 2 * conv.rows.pad() : farPad(conv.rows);
    const Bytes row = product(conv.columns.input + across, conv.inputs);
    const Bytes whole = across + down == 0 ? 0 : product(row, conv.rows.input + down);
    return whole > kLargestWhole ? 3 * row : whole;
}

Bytes depthwiseBytes(const Convolution& conv) {
    constexpr Bytes kLargestWidened = 48 * kKiB;
    const auto& [rows, columns] = std::pair(conv.rows, conv.columns);
    const std::int64_t channels = conv.inputs;
    const std::int64_t multiplier = conv.outputs / channels;
    const Bytes input = product(conv.inputPixels(), channels);
    if (multiplier != 1) {
        return multiplier % 4 == 0 ? (2 * (product(conv.patch(), multiplier) + input)) + 32 : 32;
    }
    if (conv.is3x3() && channels % 16 == 0) {
        return conv.patch() + 16 + paddedCopyBytes(conv);
    }
    if (conv.is3x3() && channels % 8 == 0 && channels > 8) {
        const std::int64_t pixels =
            product(columns.padded() + farPad(columns), rows.padded() + farPad(rows));
        return 64 + product(aligned(channels), 9 + pixels + conv.outputPixels());
    }
    if (channels % 8 == 0) {
        const bool byRows = !conv.is3x3() && 2 * (conv.patch() + input) > kLargestWidened;
        return (2 *
                (conv.patch() + (byRows ? product(rows.kernel, columns.input, channels) : input))) +
               32;
    }
    if (channels > 3) {
        const Bytes depth = aligned(channels, 8);
        return product(depth, (2 * (conv.taps() + conv.inputPixels())) + 12) +
               aligned(product(conv.outputPixels(), depth)) + 16;
    }
    return 32;
}

std::optional<Scratch> convolution(const Call& call) {
    const auto bytesOf = call.kernel == "CONV_2D" ? convolutionBytes : depthwiseBytes;
    return call.isInt8() ? std::optional(Scratch{bytesOf(Convolution(call))}) : std::nullopt;
}

// By its source, it then copies a whole padded input into the scratch for three rows.
std::optional<bool> overrunsScratch(const Call& call) {
    const Convolution conv(call);
    const auto& [rows, columns] = std::pair(conv.rows, conv.columns);
    return call.isInt8() && conv.is3x3() && conv.inputs % 16 == 0 && rows.stride == 2 &&
           !conv.pads() && (rows.input % 2 == 1 || columns.input % 2 == 1) &&
           product(rows.input + farPad(rows), columns.input + farPad(columns), conv.inputs) >
               kLargestWhole;
}

}  // namespace
}  // namespace esp_s3

const KernelTables& espS3Tables() {
    static const KernelTables kTables = {
        .base = &espGenericTables(),
        .versions = espGenericTables().versions,
        .tensorBytes = espGenericTables().tensorBytes,
        .scratch = {{"CONV_2D DEPTHWISE_CONV_2D", esp_s3::convolution}},
        .hazards = {{"DEPTHWISE_CONV_2D", esp_s3::overrunsScratch}}};
    return kTables;
}

}  // namespace fitscope::tflm
