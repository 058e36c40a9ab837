#include "core/runtimes/tigris/graph.hpp"

#include <algorithm>

#include "core/base/limits.hpp"

namespace fitscope::tigris {
namespace {

constexpr std::array kAcceptedFamilies = {Family::Conv,
                                          Family::ConvTranspose,
                                          Family::Gemm,
                                          Family::MatMul,
                                          Family::MaxPool,
                                          Family::AveragePool,
                                          Family::GlobalMaxPool,
                                          Family::GlobalAveragePool,
                                          Family::Resize,
                                          Family::Upsample,
                                          Family::Concat,
                                          Family::Split,
                                          Family::Slice,
                                          Family::Pad,
                                          Family::Gather,
                                          Family::GatherND,
                                          Family::Transpose,
                                          Family::Reshape,
                                          Family::Flatten,
                                          Family::Squeeze,
                                          Family::Unsqueeze,
                                          Family::ReduceMean,
                                          Family::ReduceMax,
                                          Family::ReduceMin,
                                          Family::ReduceSum,
                                          Family::ArgMax,
                                          Family::ArgMin,
                                          Family::CumSum,
                                          Family::Softmax,
                                          Family::LogSoftmax,
                                          Family::LayerNormalization,
                                          Family::LpNormalization,
                                          Family::BatchNormalization,
                                          Family::Relu,
                                          Family::Relu6,
                                          Family::LeakyRelu,
                                          Family::PRelu,
                                          Family::Elu,
                                          Family::Gelu,
                                          Family::Erf,
                                          Family::Sigmoid,
                                          Family::Tanh,
                                          Family::HardSwish,
                                          Family::Add,
                                          Family::Sub,
                                          Family::Mul,
                                          Family::Div,
                                          Family::Max,
                                          Family::Min,
                                          Family::Sum,
                                          Family::Abs,
                                          Family::Neg,
                                          Family::Exp,
                                          Family::Log,
                                          Family::Sqrt,
                                          Family::Floor,
                                          Family::Ceil,
                                          Family::Round,
                                          Family::Sin,
                                          Family::Cos,
                                          Family::Equal,
                                          Family::NotEqual,
                                          Family::Greater,
                                          Family::GreaterOrEqual,
                                          Family::Less,
                                          Family::LessOrEqual,
                                          Family::And,
                                          Family::Or,
                                          Family::Xor,
                                          Family::Not,
                                          Family::Where,
                                          Family::Cast,
                                          Family::If,
                                          Family::Identity,
                                          Family::QuantizeLinear,
                                          Family::DequantizeLinear};

// TiGrIS stores channels last, so a reshape of an ONNX image has to move its bytes.
Network withRealViews(Network network) {
    const auto keepsOrder = [&](const Tensor& tensor) {
        return network.format == Format::TfLite || tensor.pixels() <= 1 || tensor.depth() <= 1;
    };
    for (const Operator& op : network.operators) {
        if (op.reach == Reach::View && !op.inputs.empty() && !op.outputs.empty()) {
            const bool shares = keepsOrder(network.inputOf(op)) && keepsOrder(network.outputOf(op));
            network.tensors[op.outputs[0]].viewOf =
                shares ? network.rootOf(op.inputs[0]) : TensorId::None;
        }
    }
    return network;
}

Form formOf(const Network& network, const Operator& op) {
    if (op.reach == Reach::Unsized || op.inputs.empty() || op.outputs.size() != 1 ||
        network.inputOf(op).bytes() == 0 || network.outputOf(op).bytes() == 0) {
        return Form::Whole;
    }
    const Tensor& input = network.inputOf(op);
    if (op.role == Role::Dense) {
        return input.rank() > 1 && input.elements() > input.shape.value_or(Shape{1}).back()
                   ? Form::Product
                   : Form::Whole;
    }
    switch (op.reach) {
        case Reach::Slide:
            return op.role == Role::Conv || op.role == Role::Pool ? Form::Window : Form::Whole;
        case Reach::PerPixel:
            return isElementwise(op.role) ||
                           isOneOf(op.family, {Family::Conv, Family::Concat, Family::Softmax,
                                               Family::BatchNormalization})
                       ? Form::Window
                       : Form::Whole;
        case Reach::Spread:
            return Form::Spread;
        case Reach::Resample:
            return Form::Resize;
        case Reach::Reduce:
            return isOneOf(op.family,
                           {Family::GlobalAveragePool, Family::AveragePool, Family::ReduceMean}) &&
                           input.depth() <= limits::kTiledAxis
                       ? Form::Average
                       : Form::Whole;
        default:
            return Form::Whole;
    }
}

std::string refusalOf(const Network& network, const Operator& op) {
    if (op.quantizing == Quantizing::QOperator || isDynamicallyQuantized(network, op)) {
        return op.type + " (export the model in QDQ form)";
    }
    if (!contains(kAcceptedFamilies, op.family)) {
        return op.family == Family::Clip ? "Clip with bounds other than 0 and 6" : op.type;
    }
    const DataType type = op.inputs.empty() ? DataType::Unknown : network.inputOf(op).type;
    if (type == DataType::Float16 || type == DataType::BFloat16) {
        return std::string(nameOf(type)) + " tensors";
    }
    const bool dilated =
        std::ranges::any_of(op.sliding, [](const Sliding& axis) { return axis.dilation > 1; });
    if (dilated && (op.role == Role::Pool || op.role == Role::ConvTranspose)) {
        return fmt::format("dilated {}", nameOf(op.family));
    }
    if (op.role == Role::ConvTranspose && op.groups > 1) {
        return "grouped ConvTranspose";
    }
    if (op.role == Role::Conv && !op.inputs.empty() && network.inputOf(op).rank() > 4) {
        return "3D Conv";
    }
    return op.role == Role::BatchNorm && isInteger(type) ? "int8 BatchNormalization" : "";
}

}  // namespace

Graph::Graph(const Network& fused)
    : network(withRealViews(fused)),
      lifetimes(network, Views::Share),
      live(liveBytes(network, lifetimes, kAlignment)) {
    for (const Operator& op : network.operators) {
        forms.push_back(formOf(network, op));
    }
}

std::vector<TensorId> Graph::inputsOf(OpRange ops) const {
    std::vector<TensorId> inputs;
    for (const OpId index : ops) {
        for (const TensorId id : network.operators[index].inputs) {
            if (lifetimes.born(network.rootOf(id)) < ops.first) {
                inputs.push_back(network.rootOf(id));
            }
        }
    }
    std::ranges::sort(inputs);
    inputs.erase(std::ranges::unique(inputs).begin(), inputs.end());
    return inputs;
}

std::vector<TensorId> Graph::outputsOf(OpRange ops) const {
    std::vector<TensorId> outputs;
    for (const OpId index : ops) {
        std::ranges::copy_if(
            network.operators[index].outputs, std::back_inserter(outputs),
            [&](TensorId id) { return lifetimes.stored(id) && lifetimes.dies(id) > ops.last; });
    }
    return outputs;
}

std::vector<OperatorGroup> refusedOperators(const Network& network) {
    // Arithmetic on shapes is left only where a size is unknown to us. TiGrIS folds it away.
    ByTensor<bool> fromShapes(network.tensors.size());
    return groupOperators(network, [&](OpId index) {
        const Operator& op = network.operators[index];
        const bool folds = op.role == Role::ShapeOf ||
                           (!op.inputs.empty() && std::ranges::all_of(op.inputs, [&](TensorId id) {
                               return fromShapes[id];
                           }));
        for (const TensorId id : op.outputs) {
            fromShapes[id] = folds;
        }
        return folds ? std::string() : refusalOf(network, op);
    });
}

Bytes patchBytes(const Tensor& tensor, GridSize patch) {
    return tensor.bytes() == 0
               ? 0
               : cappedMultiply(cappedMultiply(patch[kRows], patch[kColumns]), tensor.pixelBytes());
}

}  // namespace fitscope::tigris
