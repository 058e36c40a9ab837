#include "core/runtimes/tflm/calls.hpp"

#include <algorithm>

namespace fitscope::tflm {
namespace {

const Operand kLeftOut;

}  // namespace

const Operand& Call::input(int index) const {
    return index < countOf(inputs) ? inputs[index] : kLeftOut;
}

const Operand& Call::output() const {
    return outputs.empty() ? kLeftOut : outputs.front();
}

Call callOf(const Model& model, const Node& node) {
    Call call{node.type};
    const auto operandOf = [&](ValueId id) {
        return id == ValueId::None || !model[id].shape ? Operand()
                                                       : Operand{*model[id].shape, model[id].type};
    };
    std::ranges::transform(node.inputs, std::back_inserter(call.inputs), operandOf);
    std::ranges::transform(node.outputs, std::back_inserter(call.outputs), operandOf);
    return call;
}

Call callOf(const Network& network, const Operator& op) {
    if (op.inputs.empty() || op.outputs.empty()) {
        return {};
    }
    const auto operandOf = [](const Tensor& tensor) {
        return tensor.shape ? Operand{*tensor.shape, tensor.type} : Operand();
    };
    const Operand input = operandOf(network.inputOf(op));
    const Operand output = operandOf(network.outputOf(op));
    if (op.role == Role::ConvTranspose) {
        return {"TRANSPOSE_CONV", {{}, {}, input}, {output}};
    }
    const bool sums =
        isOneOf(op.family, {Family::ReduceMean, Family::ReduceSum, Family::GlobalAveragePool});
    if (sums || isReduction(op.family)) {
        return {sums ? "MEAN" : "REDUCE_MAX", {input, {{2}, DataType::Int32}}, {output}};
    }
    return {};
}

}  // namespace fitscope::tflm
