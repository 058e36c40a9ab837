#pragma once

#include <algorithm>

#include "core/base/arithmetic.hpp"
#include "core/base/limits.hpp"
#include "core/runtimes/tflm/calls.hpp"

// The terms in which the kernel sets' formulas are written.
namespace fitscope::tflm {

// It stops at the largest tensor, so that the formulas' sums cannot overflow.
template <typename... Factors>
[[nodiscard]] Bytes product(Factors... factors) {
    Bytes result = 1;
    ((result = std::min(cappedMultiply(result, factors), limits::kTensorBytes)), ...);
    return result;
}

// One axis of a convolution.
struct Side {
    std::int64_t input = 1;
    std::int64_t output = 1;
    std::int64_t kernel = 1;
    std::int64_t stride = 1;
    std::int64_t dilation = 1;

    // What the last window reaches beyond the input. Negative if it stops short.
    [[nodiscard]] std::int64_t overhang() const {
        return product(output - 1, stride) + product(kernel - 1, dilation) + 1 - input;
    }
    [[nodiscard]] std::int64_t pad() const { return std::max<std::int64_t>(overhang(), 0) / 2; }
    [[nodiscard]] std::int64_t padded() const { return input + (2 * pad()); }
};

struct Convolution {
    Side rows;
    Side columns;
    std::int64_t batch = 1;
    std::int64_t inputs = 1;  // Channels.
    std::int64_t outputs = 1;
    bool grouped = false;

    explicit Convolution(const Call& call)
        : rows(sideOf(call, kRows)),
          columns(sideOf(call, kColumns)),
          batch(call.data().length(0)),
          inputs(std::max<std::int64_t>(call.data().depth(), 1)),
          outputs(call.output().depth()),
          grouped(call.kernel == "CONV_2D" && call.filter().depth() != inputs) {}

    [[nodiscard]] std::int64_t taps() const { return product(rows.kernel, columns.kernel); }
    // The elements under one window.
    [[nodiscard]] std::int64_t patch() const { return product(taps(), inputs); }
    [[nodiscard]] std::int64_t inputPixels() const { return product(rows.input, columns.input); }
    [[nodiscard]] std::int64_t outputPixels() const { return product(rows.output, columns.output); }
    [[nodiscard]] Bytes paddedInput() const {
        return product(rows.padded(), columns.padded(), inputs);
    }
    [[nodiscard]] bool pads() const { return rows.pad() > 0 || columns.pad() > 0; }
    [[nodiscard]] bool dilated() const { return rows.dilation > 1 || columns.dilation > 1; }
    [[nodiscard]] bool is3x3() const { return rows.kernel == 3 && columns.kernel == 3; }
    [[nodiscard]] bool isPointwise() const {
        return taps() == 1 && rows.stride == 1 && columns.stride == 1;
    }
    // A depthwise convolution that has one output for each channel, in the plainest setting.
    [[nodiscard]] bool isPlainDepthwise() const {
        return outputs == inputs && batch == 1 && !dilated();
    }

private:
    static Side sideOf(const Call& call, int axis) {
        const auto length = [&](const Operand& operand) {
            return std::max<std::int64_t>(operand.length(axis + 1), 1);
        };
        return {length(call.data()), length(call.output()), length(call.filter()),
                call.strides.at(axis), call.dilations.at(axis)};
    }
};

// A multiplier and a shift for each output channel.
[[nodiscard]] inline Bytes channelTableBytes(const Call& call) {
    return 2 * aligned(product(4, call.output().depth()));
}

// CMSIS-NN runs such a dense layer as a 1x1 convolution.
[[nodiscard]] inline bool isPointwiseDense(const Call& call) {
    return call.isInt8() && call.filter().type == DataType::Int8 && call.output().rank() > 2 &&
           call.filter().depth() % 4 == 0;
}

// CMSIS-NN needs no buffer for it.
[[nodiscard]] inline bool isDirect(const Convolution& conv) {
    return conv.taps() == 1 && !conv.dilated() && !conv.grouped;
}

// CMSIS-NN runs such a transposed convolution as an ordinary one, with the filter reversed.
[[nodiscard]] inline bool isReversible(const Convolution& conv) {
    return conv.rows.stride <= 2 && conv.columns.stride <= 2 && conv.inputs > 16;
}

// What ESP-NN's vector code takes for a 1x1 convolution.
[[nodiscard]] inline Bytes espPointwiseBytes(const Convolution& conv) {
    const Bytes depth = aligned(conv.inputs, 8);
    return product(depth, conv.outputs) + (conv.inputPixels() >= 8 ? 16 * depth : 0) +
           (depth == conv.inputs ? 0 : product(conv.inputPixels(), depth));
}

}  // namespace fitscope::tflm
