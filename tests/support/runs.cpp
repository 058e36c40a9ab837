#include "tests/support/runs.hpp"

#include <bit>
#include <cmath>
#include <random>

#include "core/import/elements.hpp"
#include "tests/support/analyses.hpp"
#include "tests/support/onnx_builder.hpp"

namespace fitscope::test {
namespace {

class RandomLayers {
public:
    RandomLayers(unsigned seed, bool quantized) : random_(seed), quantized_(quantized) {}

    RandomModel build() {
        shape_ = {1, between(1, 5), between(9, 20), between(9, 20)};
        Array input{shape_};
        for (const double number : numbers(elementCount(shape_), 2)) {
            appendLittleEndian(input.bytes,
                               std::bit_cast<std::uint32_t>(static_cast<float>(number)), 32);
        }
        last_ = stored(onnx_.input("x", shape_));
        for (std::int64_t layer = between(3, 7); layer > 0; --layer) {
            addLayer();
        }
        if (between(0, 1) == 0) {
            addHead();
        }
        onnx_.output(last_);
        return {onnx_.bytes(), input};
    }

private:
    std::int64_t between(std::int64_t least, std::int64_t most) {
        return least + static_cast<std::int64_t>(random_() % (most - least + 1));
    }

    Numbers numbers(std::int64_t count, double reach) {
        Numbers all(count);
        for (double& number : all) {
            number = reach * ratioOf(between(-127, 127), 127);
        }
        return all;
    }

    std::string node(const std::string& type, const Names& inputs,
                     const std::vector<OnnxAttribute>& attributes = {}) {
        return onnx_.node(type, inputs, fmt::format("t{}", ++count_), attributes);
    }

    std::string stored(const std::string& real, double scale = 0) {
        if (!quantized_) {
            return real;
        }
        const std::string step = onnx_.constant(
            {}, {scale > 0 ? scale : ratioOf(between(15, 30), 1000)}, DataType::Float32);
        const std::string zero = onnx_.constant(
            {}, {scale > 0 ? 0 : static_cast<double>(between(-20, 20))}, DataType::Int8);
        return node("DequantizeLinear", {node("QuantizeLinear", {real, step, zero}), step, zero});
    }

    std::string weights(const Shape& shape, std::int64_t summed) {
        const double reach = 2 / std::sqrt(static_cast<double>(summed));
        return stored(onnx_.constant(shape, numbers(elementCount(shape), reach), DataType::Float32),
                      reach / 127);
    }

    // It keeps the rows and columns.
    std::string conv(std::int64_t outputs, std::int64_t groups = 1) {
        const std::int64_t half = between(0, 2);
        const std::int64_t kernel = (2 * half) + 1;
        const std::int64_t inputs = shape_[1] / groups;
        return stored(node(
            "LeakyRelu",
            {node("Conv",
                  {last_, weights({outputs, inputs, kernel, kernel}, inputs * kernel * kernel)},
                  {intsAttribute("pads", Shape(4, half)), intAttribute("group", groups)})}));
    }

    void addLayer() {
        const std::int64_t channels = shape_[1];
        const std::int64_t kind = between(0, 7);
        if (kind == 0) {
            last_ = stored(node("Add", {last_, conv(channels, channels)}));
        } else if (kind == 1 || kind == 2) {
            const std::int64_t axis = kind == 1 ? 1 : 2;
            last_ = stored(node("Concat", {conv(channels), last_}, {intAttribute("axis", axis)}));
            shape_[axis] *= 2;
        } else if (kind == 3 && std::min(shape_[2], shape_[3]) > 3) {
            last_ = stored(
                node(between(0, 1) == 0 ? "MaxPool" : "AveragePool", {last_},
                     {intsAttribute("kernel_shape", {3, 3}), intsAttribute("strides", {2, 2}),
                      intsAttribute("pads", Shape(4, 1))}));
            shape_ = {1, channels, (shape_[2] + 1) / 2, (shape_[3] + 1) / 2};
        } else if (kind == 4 && shape_[2] * shape_[3] < 300) {
            last_ =
                stored(node("ConvTranspose", {last_, weights({channels, 3, 3, 3}, 2 * channels)},
                            {intsAttribute("strides", {2, 2})}));
            shape_ = {1, 3, (2 * shape_[2]) + 1, (2 * shape_[3]) + 1};
        } else if (kind == 5) {
            shape_ = {1, channels, between(5, 24), between(5, 24)};
            last_ =
                stored(node("Resize", {last_, "", "", onnx_.integers(shape_)},
                            {textAttribute("mode", between(0, 1) == 0 ? "linear" : "nearest")}));
        } else if (kind == 6 &&
                   quantized_) {  // A float sum over all pixels depends on their order.
            last_ = stored(node(
                "Mul",
                {last_, stored(node("Sigmoid", {stored(node("GlobalAveragePool", {last_}))}))}));
        } else {
            const std::int64_t outputs = between(2, 19);
            last_ = conv(outputs);
            shape_[1] = outputs;
        }
    }

    void addHead() {
        const std::int64_t inputs = elementCount(shape_);
        last_ = stored(node("MatMul", {node("Flatten", {last_}), weights({inputs, 6}, inputs)}));
    }

    std::mt19937 random_;
    bool quantized_;
    OnnxBuilder onnx_;
    Shape shape_;
    std::string last_;
    int count_ = 0;
};

}  // namespace

std::vector<Settings> plansToRun(const Analyzer& analyzer) {
    const MemoryFigures memory = analyzed(analyzer, {})->memory;
    Settings streamed{.options = {.streamInput = true}};
    streamed.target.budgets = {analyzed(analyzer, streamed)->memory.noPoolFloor, 0};
    return {withBudgets({}, "arena"), withBudgets({memory.noPoolFloor, 0}),
            withBudgets({std::max(memory.noPoolFloor.value() / 2, memory.floor.value())}),
            withBudgets({memory.floor}), streamed};
}

RunResult ranOn(const Analyzer& analyzer, const Analysis& analysis,
                const std::vector<std::string>& files) {
    Result<RunResult> result = runPlan(analyzer, analysis, {files});
    if (!result) {
        throw std::runtime_error(result.error().message());
    }
    return std::move(*result);
}

double largestDifference(const Array& a, const Array& b) {
    double largest = a.shape == b.shape && a.type == b.type ? 0 : HUGE_VAL;
    for (std::int64_t index = 0; index < elementCount(a.shape) && largest < HUGE_VAL; ++index) {
        const double difference =
            std::abs(elementAt(a.bytes, a.type, index) - elementAt(b.bytes, b.type, index));
        largest = std::isnan(difference) ? HUGE_VAL : std::max(largest, difference);
    }
    return largest;
}

RandomModel randomModel(unsigned seed, bool quantized) {
    return RandomLayers(seed, quantized).build();
}

}  // namespace fitscope::test
