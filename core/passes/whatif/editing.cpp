#include "core/passes/whatif/editing.hpp"

#include <numeric>

#include "core/graph/skips.hpp"

namespace fitscope {
namespace {

Operator spatialOperator(const Network& network, TensorId input, const std::string& name,
                         Family family, Role role) {
    const Tensor& tensor = network.tensors[input];
    Operator op{.name = name, .role = role, .inputs = {input}};
    becomeA(family, op);
    op.carriedAxes.resize(tensor.rank());
    std::iota(op.carriedAxes.begin(), op.carriedAxes.end(), 0);
    op.ownGrid = tensor.gridAxes;
    return op;
}

}  // namespace

Operator pointwiseConv(Network& network, TensorId input, std::int64_t channels,
                       const std::string& name) {
    Operator op = spatialOperator(network, input, name, Family::Conv, Role::Conv);
    Tensor output = network.tensors[input];
    const int axis = channelAxis(output);
    const std::int64_t inputs = std::exchange(output.shape.value()[axis], channels);
    const bool quantized = !isFloat(output.type);
    const std::int64_t scales = quantized ? channels : 0;
    op.carriedAxes[axis] = kNone;
    op.sliding.resize(output.rank());
    op.macs = cappedMultiply(output.elements(), inputs);
    op.weights = {
        network.add(Weight{cappedMultiply(inputs, channels),
                           quantized ? DataType::Int8 : output.type, WeightUse::Filter, scales}),
        network.add(
            Weight{channels, quantized ? DataType::Int32 : output.type, WeightUse::Bias, scales})};
    output.name = name + "_output";
    output.viewOf = TensorId::None;
    output.value = ValueId::None;
    op.outputs = {network.add(std::move(output))};
    return op;
}

Operator nearestResize(const Network& network, TensorId input, TensorId output,
                       const std::string& name) {
    Operator op = spatialOperator(network, input, name, Family::Resize, Role::Resize);
    op.resampling = {Coordinates::Asymmetric, Sampling::Floor};
    op.outputs = {output};
    return op;
}

void bypassOperators(Network& network, const std::function<bool(const Operator&)>& shouldGo) {
    ByTensor<TensorId> standIn;
    for (const TensorId id : network.tensors.ids()) {
        standIn.push_back(id);
    }
    std::vector<Operator> kept;
    for (Operator& op : network.operators) {
        const bool isTheLast = kept.empty() && &op == &network.operators.back();
        const bool goes =
            !isTheLast && op.inputs.size() == 1 && op.outputs.size() == 1 && shouldGo(op);
        for (TensorId& id : op.inputs) {
            id = standIn[id];
        }
        if (goes) {
            standIn[op.outputs[0]] = op.inputs[0];
            continue;
        }
        if (op.outputs.size() == 1 && network.outputOf(op).viewOf != TensorId::None) {
            network.tensors[op.outputs[0]].viewOf = network.rootOf(op.inputs[0]);
        }
        kept.push_back(std::move(op));
    }
    network.operators = std::move(kept);
    for (TensorId& id : network.outputs) {
        id = standIn[id];
    }
}

}  // namespace fitscope
