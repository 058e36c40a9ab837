#include "core/passes/whatif/quantize.hpp"

#include "core/graph/lifetimes.hpp"
#include "core/graph/skips.hpp"
#include "core/passes/whatif/editing.hpp"

namespace fitscope {
namespace {

std::int64_t scaleCountFor(const Network& network, const Operator& op) {
    if (!hasFilter(op.role) || op.outputs.empty() || network.outputOf(op).rank() == 0) {
        return 1;
    }
    const Tensor& output = network.outputOf(op);
    const int axis = op.role == Role::Dense ? output.rank() - 1 : channelAxis(output);
    return axis == kNone ? 1 : output.shape.value()[axis];
}

bool converts(const Operator& op) {
    return op.role == Role::Quantize || op.role == Role::Dequantize;
}

bool isFloatEnd(const Network& network, const ByTensor<std::vector<OpId>>& readers,
                const Operator& op) {
    if (op.inputs.size() != 1 || op.outputs.size() != 1) {
        return false;
    }
    if (op.role == Role::Dequantize) {
        return readers[op.outputs[0]].empty();
    }
    return op.role == Role::Quantize && isFloat(network.inputOf(op).type) &&
           contains(network.inputs, op.inputs[0]) && readers[op.inputs[0]].size() == 1;
}

}  // namespace

bool quantizeToInt8(Network& network) {
    bool any = false;
    for (std::vector<Tensor>* tensors :
         {static_cast<std::vector<Tensor>*>(&network.tensors), &network.states}) {
        for (Tensor& tensor : *tensors) {
            if (isFloat(tensor.type)) {
                tensor.type = DataType::Int8;
                tensor.quantization = Quantization();
                any = true;
            }
        }
    }
    for (const Operator& op : network.operators) {
        for (const WeightId id : op.weights) {
            Weight& weight = network.weights[id];
            if (isFloat(weight.type)) {
                weight = {weight.elements,
                          weight.use == WeightUse::Bias ? DataType::Int32 : DataType::Int8,
                          weight.use,
                          weight.use == WeightUse::Operand ? 1 : scaleCountFor(network, op)};
                any = true;
            }
        }
    }
    return any;
}

void removeIdleConversions(Network& network) {
    bypassOperators(network, [&](const Operator& op) {
        return converts(op) &&
               bitWidth(network.inputOf(op).type) == bitWidth(network.outputOf(op).type);
    });
}

bool hasFloatEnds(const Network& network) {
    const ByTensor<std::vector<OpId>> readers = readersOf(network);
    return std::ranges::any_of(
        network.operators, [&](const Operator& op) { return isFloatEnd(network, readers, op); });
}

}  // namespace fitscope
