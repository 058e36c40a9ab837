#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "core/graph/model.hpp"
#include "core/graph/network.hpp"

// What TFLM's kernels are called with: read from a .tflite file, or foreseen for a conversion.
namespace fitscope::tflm {

// Images are NHWC. An operand that is left out has no shape and no type.
struct Operand {
    Shape shape;
    DataType type = DataType::Unknown;
    std::optional<Quantization> quantization = {};
    bool stored = false;  // Its elements are in the file.

    [[nodiscard]] bool present() const { return type != DataType::Unknown; }
    [[nodiscard]] int rank() const { return countOf(shape); }
    [[nodiscard]] std::int64_t elements() const { return present() ? elementCount(shape) : 0; }
    [[nodiscard]] Bytes bytes() const { return storageBytes(shape, type); }
    // 0 for an axis that it lacks.
    [[nodiscard]] std::int64_t length(int axis) const { return axis < rank() ? shape[axis] : 0; }
    [[nodiscard]] std::int64_t depth() const { return shape.empty() ? 1 : shape.back(); }
    [[nodiscard]] std::int64_t scales() const {
        return quantization ? quantization->scaleCount : 0;
    }
};

struct Call {
    std::string_view kernel;  // As TFLite names it: "CONV_2D". Empty if there is none to foresee.
    std::vector<Operand> inputs = {};
    std::vector<Operand> outputs = {};
    GridSize strides = {1, 1};
    GridSize dilations = {1, 1};
    std::array<bool, 2> transposed = {false, false};  // BATCH_MATMUL's adj_x and adj_y.
    bool hasActivation = false;

    [[nodiscard]] const Operand& input(int index) const;
    [[nodiscard]] const Operand& output() const;
    // The input whose type the kernel computes in.
    [[nodiscard]] const Operand& data() const;
    [[nodiscard]] const Operand& filter() const { return input(1); }
    [[nodiscard]] bool isInt8() const { return data().type == DataType::Int8; }
    [[nodiscard]] bool isInt16() const { return data().type == DataType::Int16; }
};

// For each of a model's values, whether TFLM takes it from the file. A result that we know
// beforehand, such as that of SHAPE, is still computed into the arena.
[[nodiscard]] std::vector<bool> storedInFile(const Model& model);

[[nodiscard]] Operand operandOf(const Value& value);
[[nodiscard]] Operand operandOf(const Tensor& tensor);
// The node must outlive the call.
[[nodiscard]] Call callOf(const Model& model, const Node& node, const std::vector<bool>& stored);

}  // namespace fitscope::tflm
