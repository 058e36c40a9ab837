#include "core/runtimes/tflm/conversion.hpp"

#include <algorithm>
#include <map>

#include "core/runtimes/unsupported.hpp"

namespace fitscope::tflm {
namespace {

std::string_view kernelOfFamily(Family family) {
    using enum Family;
    // clang-format off
    static const std::map<Family, std::string_view> kKernels = {
        {Abs, "ABS"}, {Add, "ADD"}, {And, "LOGICAL_AND"}, {ArgMax, "ARG_MAX"}, {ArgMin, "ARG_MIN"},
        {AveragePool, "AVERAGE_POOL_2D"}, {BatchNormalization, "MUL"}, {Cast, "CAST"},
        {Ceil, "CEIL"}, {Clip, "RELU6"}, {Concat, "CONCATENATION"}, {ConstantOfShape, "FILL"},
        {Conv, "CONV_2D"}, {ConvTranspose, "TRANSPOSE_CONV"}, {Cos, "COS"}, {CumSum, "CUMSUM"},
        {DepthToSpace, "DEPTH_TO_SPACE"}, {DequantizeLinear, "DEQUANTIZE"}, {Div, "DIV"},
        {Elu, "ELU"}, {Equal, "EQUAL"}, {Exp, "EXP"}, {Expand, "BROADCAST_TO"},
        {Flatten, "RESHAPE"}, {Floor, "FLOOR"}, {Gather, "GATHER"}, {GatherND, "GATHER_ND"},
        {Gemm, "FULLY_CONNECTED"}, {GlobalAveragePool, "MEAN"}, {GlobalMaxPool, "REDUCE_MAX"},
        {Greater, "GREATER"}, {GreaterOrEqual, "GREATER_EQUAL"}, {HardSigmoid, "MUL"},
        {HardSwish, "HARD_SWISH"}, {Identity, "RESHAPE"}, {If, "IF"}, {LeakyRelu, "LEAKY_RELU"},
        {Less, "LESS"}, {LessOrEqual, "LESS_EQUAL"}, {Log, "LOG"}, {LogSoftmax, "LOG_SOFTMAX"},
        {MatMul, "FULLY_CONNECTED"}, {Max, "MAXIMUM"}, {MaxPool, "MAX_POOL_2D"}, {Min, "MINIMUM"},
        {Mul, "MUL"}, {Neg, "NEG"}, {Not, "LOGICAL_NOT"}, {Or, "LOGICAL_OR"}, {Pad, "PAD"},
        {PRelu, "PRELU"}, {QuantizeLinear, "QUANTIZE"}, {Reciprocal, "DIV"},
        {ReduceMax, "REDUCE_MAX"}, {ReduceMean, "MEAN"}, {ReduceMin, "REDUCE_MIN"},
        {ReduceSum, "SUM"}, {Relu, "RELU"}, {Relu6, "RELU6"}, {Reshape, "RESHAPE"},
        {Resize, "RESIZE_NEAREST_NEIGHBOR"}, {Round, "ROUND"}, {ShapeOf, "SHAPE"},
        {Sigmoid, "LOGISTIC"}, {Sin, "SIN"}, {Slice, "STRIDED_SLICE"}, {Softmax, "SOFTMAX"},
        {SpaceToDepth, "SPACE_TO_DEPTH"}, {Split, "SPLIT_V"}, {Sqrt, "SQRT"}, {Squeeze, "RESHAPE"},
        {Sub, "SUB"}, {Sum, "ADD_N"}, {Tanh, "TANH"}, {Transpose, "TRANSPOSE"},
        {Unsqueeze, "RESHAPE"}, {Upsample, "RESIZE_NEAREST_NEIGHBOR"}, {Where, "SELECT_V2"}};
    // clang-format on
    const auto found = kKernels.find(family);
    return found == kKernels.end() ? "" : found->second;
}

// A sequence becomes an image of one row.
Operand asImage(const Tensor& tensor) {
    Operand image = operandOf(tensor);
    const std::int64_t batch = std::max<std::int64_t>(image.length(0), 1);
    const bool flat = tensor.gridAxes[kColumns] == kNone;
    image.shape = {batch, flat ? 1 : tensor.extent(kRows), tensor.extent(flat ? kRows : kColumns),
                   tensor.depth() / batch};
    return image;
}

Operand weightOperand(const Weight* weight, Shape shape) {
    if (weight == nullptr) {
        return {};
    }
    Operand operand{.shape = std::move(shape), .type = weight->type, .stored = true};
    if (weight->scaleCount > 0) {
        operand.quantization = Quantization{.scaleCount = weight->scaleCount};
    }
    return operand;
}

void foreseeConvolution(const Network& network, const Operator& op, Call& call) {
    const Operand input = asImage(network.inputOf(op));
    const std::int64_t outputs = asImage(network.outputOf(op)).depth();
    const bool flat = network.inputOf(op).gridAxes[kColumns] == kNone;
    const Sliding rows = flat ? Sliding() : network.slidingOf(op, kRows);
    const Sliding columns = network.slidingOf(op, flat ? kRows : kColumns);
    const bool depthwise = op.role == Role::Conv && op.groups > 1 && op.groups == input.depth();
    const Operand filter =
        weightOperand(network.weightOf(op, WeightUse::Filter),
                      {depthwise ? 1 : outputs, rows.kernel, columns.kernel,
                       depthwise ? outputs : input.depth() / std::max<std::int64_t>(op.groups, 1)});
    call.kernel = depthwise ? "DEPTHWISE_CONV_2D" : call.kernel;
    call.inputs =
        op.role == Role::Conv ? std::vector{input, filter} : std::vector{Operand(), filter, input};
    call.outputs = {asImage(network.outputOf(op))};
    call.strides = {rows.stride, columns.stride};
    call.dilations = {rows.dilation, columns.dilation};
}

void foreseeOperands(const Network& network, const Operator& op, Call& call) {
    if (isOneOf(op.role, {Role::Conv, Role::ConvTranspose})) {
        foreseeConvolution(network, op, call);
    } else if (op.role == Role::Pool) {
        call.inputs = {asImage(network.inputOf(op))};
    } else if (op.role == Role::Dense && op.inputs.size() > 1) {
        call.kernel = "BATCH_MATMUL";
    } else if (op.role == Role::Dense) {
        call.inputs.push_back(weightOperand(network.weightOf(op, WeightUse::Filter),
                                            {call.output().depth(), call.input(0).depth()}));
    } else if (isOneOf(op.role, {Role::Reduce, Role::GlobalPool})) {
        call.inputs.push_back({.shape = {2}, .type = DataType::Int32, .stored = true});
    } else if (op.role == Role::Resize && op.resampling.sampling == Sampling::Linear) {
        call.kernel = "RESIZE_BILINEAR";
    }
}

}  // namespace

Call foreseenCall(const Network& network, const Operator& op) {
    Call call{isDynamicallyQuantized(network, op) ? "" : kernelOfFamily(op.family)};
    const bool isPlain = isOneOf(op.role, {Role::Conv, Role::ConvTranspose, Role::Dense});
    if (network.format == Format::TfLite && op.mainNode && !isPlain &&
        op.type != nameOf(op.family)) {
        call.kernel = op.type;
    }
    for (const TensorId id : op.inputs) {
        call.inputs.push_back(operandOf(network.tensors[id]));
    }
    for (const TensorId id : op.outputs) {
        call.outputs.push_back(operandOf(network.tensors[id]));
    }
    if (!call.kernel.empty() && call.input(0).elements() > 0 && call.output().elements() > 0) {
        foreseeOperands(network, op, call);
    }
    return call;
}

bool isInconvertible(Family family) {
    using enum Family;
    return isOneOf(
        family, {Bernoulli, Compress, ImageDecoder, Multinomial, NonMaxSuppression, NonZero,
                 RandomNormal, RandomNormalLike, RandomUniform, RandomUniformLike, RegexFullMatch,
                 StringConcat, StringNormalizer, StringSplit, TfIdfVectorizer, TopK, Unique});
}

}  // namespace fitscope::tflm
