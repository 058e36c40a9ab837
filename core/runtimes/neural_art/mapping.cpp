#include "core/runtimes/neural_art/mapping.hpp"

#include <algorithm>
#include <array>
#include <set>

namespace fitscope::neural_art {
namespace {

constexpr std::array kOnNpu = {Family::Conv,
                               Family::Gemm,
                               Family::MatMul,
                               Family::MaxPool,
                               Family::AveragePool,
                               Family::GlobalMaxPool,
                               Family::GlobalAveragePool,
                               Family::Add,
                               Family::Sub,
                               Family::Mul,
                               Family::Relu,
                               Family::Relu6,
                               Family::Clip,
                               Family::LeakyRelu,
                               Family::PRelu,
                               Family::Sigmoid,
                               Family::Swish,
                               Family::Tanh,
                               Family::HardSwish,
                               Family::Slice,
                               Family::Identity};
constexpr std::array kOnEither = {Family::Concat,
                                  Family::Split,
                                  Family::Pad,
                                  Family::Transpose,
                                  Family::ReduceMean,
                                  Family::ConvTranspose,
                                  Family::BatchNormalization};
constexpr std::array kOnCpuInt8 = {Family::Softmax, Family::Div, Family::DepthToSpace};
constexpr std::array kOnCpuFloat = {Family::Upsample, Family::ArgMax,
                                    Family::Gather,   Family::InstanceNormalization,
                                    Family::Pow,      Family::ReduceSum};

Unit unitOfResize(const Network& network, const Operator& op) {
    if (op.reach == Reach::Resample && op.resampling.sampling == Sampling::Floor &&
        op.resampling.coordinates == Coordinates::Asymmetric) {
        return Unit::Npu;
    }
    return network.format == Format::TfLite && op.resampling.sampling != Sampling::Linear
               ? Unit::Either
               : Unit::CpuInt8;
}

Unit unitInInt8(const Network& network, const Operator& op) {
    if (contains(kOnCpuFloat, op.family)) {
        return Unit::CpuFloat;
    }
    // The NPU multiplies only by a constant.
    if (op.role == Role::Dense && network.weightOf(op, WeightUse::Filter) == nullptr &&
        op.inputs.size() > 1) {
        return Unit::CpuInt8;
    }
    if (op.role == Role::Resize) {
        return unitOfResize(network, op);
    }
    if (contains(kOnNpu, op.family) || (op.family == Family::Div && op.inputs.size() == 1)) {
        return Unit::Npu;
    }
    if (contains(kOnEither, op.family) || isOneOf(op.role, {Role::Quantize, Role::Dequantize})) {
        return Unit::Either;
    }
    return contains(kOnCpuInt8, op.family) ? Unit::CpuInt8 : Unit::Unlisted;
}

}  // namespace

Unit unitOf(const Network& network, const Operator& op) {
    if (op.role == Role::View) {
        return Unit::Npu;
    }
    const auto holdsFloats = [&](TensorId id) { return isFloat(network.tensors[id].type); };
    const Unit unit = unitInInt8(network, op);
    return unit != Unit::Unlisted && (std::ranges::any_of(op.inputs, holdsFloats) ||
                                      std::ranges::any_of(op.outputs, holdsFloats))
               ? Unit::CpuFloat
               : unit;
}

std::vector<OperatorGroup> operatorsOn(const Network& network, Unit unit) {
    return groupOperators(network, [&](OpId index) {
        const Operator& op = network.operators[index];
        return unitOf(network, op) == unit ? op.type : "";
    });
}

std::vector<OperatorGroup> hybridOperators(const Network& network) {
    return groupOperators(network, [&](OpId index) {
        return isDynamicallyQuantized(network, network.operators[index])
                   ? "integer weights with float activations (quantize the activations too)"
                   : "";
    });
}

std::vector<OperatorGroup> customOperators(const Model& model, const Network& network) {
    return groupOperators(network, [&](OpId index) {
        const Operator& op = network.operators[index];
        return op.mainNode && model[*op.mainNode].isTfLiteCustom()
                   ? "the custom operator " + op.type
                   : "";
    });
}

}  // namespace fitscope::neural_art
