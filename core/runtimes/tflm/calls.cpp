#include "core/runtimes/tflm/calls.hpp"

#include <algorithm>

#include "core/base/text.hpp"

namespace fitscope::tflm {
namespace {

const Operand kLeftOut;

GridSize stepsOf(const Node& node, std::string_view key) {
    const Attribute* steps = node.attribute(key);
    return steps != nullptr && steps->integers.size() == 2
               ? GridSize{steps->integers[0], steps->integers[1]}
               : GridSize{1, 1};
}

}  // namespace

const Operand& Call::input(int index) const {
    return index < countOf(inputs) ? inputs[index] : kLeftOut;
}

const Operand& Call::output() const {
    return outputs.empty() ? kLeftOut : outputs.front();
}

const Operand& Call::data() const {
    if (kernel == "TRANSPOSE_CONV") {
        return input(2);
    }
    return input(listsWord("SPLIT FILL SELECT_V2 EMBEDDING_LOOKUP", kernel) ? 1 : 0);
}

std::vector<bool> storedInFile(const Model& model) {
    std::vector<bool> stored;
    stored.reserve(model.values.size());
    for (const Value& value : model.values) {
        stored.push_back(value.constant || value.storing != Storing::None);
    }
    for (const Body& body : model.bodies) {
        for (const Node& node : body.nodes) {
            for (const ValueId id : node.outputs) {
                if (id != ValueId::None) {
                    stored[indexOf(id)] = model[id].storing != Storing::None;
                }
            }
        }
    }
    return stored;
}

Operand operandOf(const Value& value) {
    return {value.shape.value_or(Shape()), value.type, value.quantization};
}

Operand operandOf(const Tensor& tensor) {
    Operand operand{tensor.shape.value_or(Shape()), tensor.type};
    if (isInteger(tensor.type) && bitWidth(tensor.type) <= 16) {
        operand.quantization = Quantization();
    }
    return operand;
}

Call callOf(const Model& model, const Node& node, const std::vector<bool>& stored) {
    Call call{.kernel = node.type,
              .strides = stepsOf(node, "strides"),
              .dilations = stepsOf(node, "dilations"),
              .transposed = {node.integer("transA", 0) != 0, node.integer("transB", 0) != 0},
              .hasActivation = !node.text("activation").empty()};
    const auto operandAt = [&](ValueId id) {
        Operand operand = id == ValueId::None ? Operand() : operandOf(model[id]);
        operand.stored = id != ValueId::None && stored[indexOf(id)];
        return operand;
    };
    std::ranges::transform(node.inputs, std::back_inserter(call.inputs), operandAt);
    std::ranges::transform(node.outputs, std::back_inserter(call.outputs), operandAt);
    return call;
}

}  // namespace fitscope::tflm
