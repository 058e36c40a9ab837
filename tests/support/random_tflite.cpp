#include "tests/support/random_tflite.hpp"

#include <bit>
#include <cmath>
#include <random>

#include <fmt/core.h>

#include "core/import/elements.hpp"
#include "tests/support/tflite_builder.hpp"

namespace fitscope::test {
namespace {

class RandomTfLite {
public:
    RandomTfLite(unsigned seed, bool quantized) : random_(seed), quantized_(quantized) {}

    std::string build() {
        Map x = describe({1, between(13, 30), between(5, 12), between(1, 5)});
        x.index = file_.input(x.tensor);
        x = conv(x, 8 * between(1, 4), between(1, 2));
        for (std::int64_t layers = between(2, 6); layers > 0; --layers) {
            x = layer(x);
            if (layers > 1 && between(0, 9) == 0) {
                file_.output(conv(x, 2, 1).index);
            }
        }
        file_.output(x.index);
        return file_.bytes();
    }

private:
    struct Map {
        TfLiteTensor tensor;
        int index = 0;

        [[nodiscard]] std::int64_t at(int axis) const { return tensor.shape[axis]; }
    };

    struct Window {
        std::int8_t padding = kSamePadding;
        int stride = 1;
        int dilation = 1;
        int rows = 1;
        int columns = 1;

        [[nodiscard]] Shape over(const Map& x, std::int64_t channels) const {
            const auto along = [&](std::int64_t length, int kernel) {
                const int lost = padding == kSamePadding ? 0 : (kernel - 1) * dilation;
                return ceilDivide(length - lost, stride);
            };
            return {1, along(x.at(1), rows), along(x.at(2), columns), channels};
        }
    };

    static constexpr float kScale = 1.0F / 32;

    std::int64_t between(std::int64_t least, std::int64_t most) {
        return least + static_cast<std::int64_t>(random_() % (most - least + 1));
    }

    int small(int least, int most) { return static_cast<int>(between(least, most)); }

    Map describe(const Shape& shape, const Map* like = nullptr) {
        Map map{{fmt::format("t{}", ++tensors_), shape,
                 quantized_ ? DataType::Int8 : DataType::Float32}};
        if (quantized_) {
            map.tensor.scales = {kScale};
            map.tensor.zeroPoint = like != nullptr ? like->tensor.zeroPoint : between(-20, 20);
        }
        return map;
    }

    Map add(const std::string& type, const std::vector<int>& inputs, Map made,
            const TfLiteOptions& options = {}) {
        made.index = file_.op(type, inputs, made.tensor, options);
        return made;
    }

    // A filter and its bias, scaled so that sums stay about as large as their terms.
    std::array<int, 2> filter(const Shape& shape, int axis) {
        const float size = 2 / std::sqrt(static_cast<float>(elementCount(shape)) /
                                         static_cast<float>(shape[axis]));
        std::array<TfLiteTensor, 2> both = {TfLiteTensor{.shape = shape, .scaleAxis = axis},
                                            {.shape = {shape[axis]}, .type = DataType::Int32}};
        for (std::int64_t channel = 0; quantized_ && channel < shape[axis]; ++channel) {
            both[0].scales.push_back(size / static_cast<float>(between(100, 160)));
            both[1].scales.push_back(both[0].scales.back() * kScale);
        }
        for (TfLiteTensor& tensor : both) {
            tensor.type = quantized_ ? tensor.type : DataType::Float32;
            std::string bytes;
            for (std::int64_t left = elementCount(tensor.shape); left > 0; --left) {
                const std::int64_t level = between(-127, 127);
                const float real = size * static_cast<float>(level) / 127;
                appendLittleEndian(bytes, quantized_ ? level : std::bit_cast<std::uint32_t>(real),
                                   bitWidth(tensor.type));
            }
            tensor.buffer = file_.buffer(bytes);
        }
        return {file_.tensor(both[0]), file_.tensor(both[1])};
    }

    // A stride of 0 keeps the size.
    Window windowOn(const Map& x, std::int64_t stride) {
        Window window{kSamePadding, static_cast<int>(std::max<std::int64_t>(stride, 1)),
                      stride < 2 ? small(1, 2) : 1, small(1, 5), small(1, 3)};
        if (stride > 0 && x.at(1) > 14 && x.at(2) > 6 && between(0, 2) == 0) {
            window.padding = kValidPadding;
        }
        return window;
    }

    Map conv(const Map& x, std::int64_t channels, std::int64_t stride) {
        const Window w = windowOn(x, stride);
        const auto [weights, bias] = filter({channels, w.rows, w.columns, x.at(3)}, 0);
        const auto relu = static_cast<std::int8_t>(between(0, 1));
        return add("CONV_2D", {x.index, weights, bias}, describe(w.over(x, channels)),
                   {1, {w.padding, w.stride, w.stride, relu, w.dilation, w.dilation}});
    }

    Map depthwise(const Map& x, const Window& w) {
        const auto [weights, bias] = filter({1, w.rows, w.columns, x.at(3)}, 3);
        return add("DEPTHWISE_CONV_2D", {x.index, weights, bias}, describe(w.over(x, x.at(3))),
                   {2, {w.padding, w.stride, w.stride, 1, std::int8_t{0}, w.dilation, w.dilation}});
    }

    Map pool(const Map& x, std::int64_t stride) {
        Window w = windowOn(x, stride);
        w.dilation = 1;
        return add(between(0, 2) == 0 ? "AVERAGE_POOL_2D" : "MAX_POOL_2D", {x.index},
                   describe(w.over(x, x.at(3)), &x),
                   {5, {w.padding, w.stride, w.stride, w.columns, w.rows}});
    }

    Map padded(const Map& x) {
        const int top = small(0, 1);
        const int left = between(0, 1) == 0 ? top : small(0, 2);
        const Map wide =
            add("PAD", {x.index, file_.integers({0, 0, top, 1, left, 1, 0, 0}, {4, 2})},
                describe({1, x.at(1) + top + 1, x.at(2) + left + 1, x.at(3)}, &x), {22});
        return wide.at(1) < 3 || wide.at(2) < 3
                   ? wide
                   : depthwise(wide, {kValidPadding, small(1, 2), 1, 3, 3});
    }

    Map upscaled(const Map& x) {
        const int rows = static_cast<int>(2 * x.at(1));
        const int columns = static_cast<int>(2 * x.at(2));
        const auto centred = static_cast<std::int8_t>(between(0, 1));
        const Map made = describe({1, rows, columns, x.at(3)}, &x);
        if (between(0, 2) == 0) {
            return add("RESIZE_NEAREST_NEIGHBOR", {x.index, file_.integers({rows, columns})}, made,
                       {74, {std::int8_t{0}, centred}});
        }
        if (between(0, 1) == 0) {
            return add("RESIZE_BILINEAR", {x.index, file_.integers({rows, columns})}, made,
                       {15, {0, 0, std::int8_t{0}, centred}});
        }
        const int kernel = small(2, 4);
        const auto [weights, bias] = filter({x.at(3), kernel, kernel, x.at(3)}, 0);
        const int shape = file_.integers({1, rows, columns, static_cast<int>(x.at(3))});
        return add("TRANSPOSE_CONV", {shape, weights, x.index, bias}, made,
                   {49, {kSamePadding, 2, 2}});
    }

    Map layer(const Map& x) {
        const std::int64_t stride = x.at(1) > 12 ? between(1, 3) : 1;
        switch (between(0, 7)) {
            case 0:
                return conv(x, 8 * between(1, 3), stride);
            case 1:
                return depthwise(conv(x, 8 * between(2, 5), 0), windowOn(x, stride));
            case 2:
                return pool(x, stride);
            case 3:
                return padded(x);
            case 4: {
                const Map inner = conv(conv(x, between(3, 9), 0), x.at(3), 0);
                return add("ADD", {x.index, inner.index}, describe(x.tensor.shape), {11});
            }
            case 5: {
                const Map other = pool(x, 0);
                return add("CONCATENATION", {other.index, x.index},
                           describe({1, x.at(1), x.at(2), 2 * x.at(3)}, &x), {10, {3}});
            }
            case 6:
                return x.at(1) < 20 ? upscaled(x) : x;
            default:
                return add("RELU", {x.index}, describe(x.tensor.shape, &x));
        }
    }

    std::mt19937 random_;
    bool quantized_;
    TfLiteBuilder file_;
    int tensors_ = 0;
};

}  // namespace

std::string randomTfLite(unsigned seed, bool quantized) {
    return RandomTfLite(seed, quantized).build();
}

}  // namespace fitscope::test
