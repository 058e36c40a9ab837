#pragma once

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

    [[nodiscard]] bool present() const { return type != DataType::Unknown; }
    [[nodiscard]] int rank() const { return countOf(shape); }
    [[nodiscard]] std::int64_t elements() const { return present() ? elementCount(shape) : 0; }
    [[nodiscard]] Bytes bytes() const { return storageBytes(shape, type); }
    // 0 for an axis that it lacks.
    [[nodiscard]] std::int64_t length(int axis) const { return axis < rank() ? shape[axis] : 0; }
};

struct Call {
    std::string_view kernel;  // As TFLite names it: "CONV_2D". Empty if there is none to foresee.
    std::vector<Operand> inputs = {};
    std::vector<Operand> outputs = {};

    [[nodiscard]] const Operand& input(int index) const;
    [[nodiscard]] const Operand& output() const;
};

// The node must outlive the call.
[[nodiscard]] Call callOf(const Model& model, const Node& node);
// The call that a converter would make of an operator.
[[nodiscard]] Call callOf(const Network& network, const Operator& op);

}  // namespace fitscope::tflm
