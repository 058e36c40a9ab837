#include "core/runtimes/tflm/kernels.hpp"

#include <algorithm>

#include "core/ops/meaning.hpp"

namespace fitscope::tflm {
namespace {

constexpr std::string_view kBuiltinKernels =
    "ABS ADD ADD_N ARG_MAX ARG_MIN ASSIGN_VARIABLE AVERAGE_POOL_2D BATCH_MATMUL BATCH_TO_SPACE_ND "
    "BROADCAST_ARGS BROADCAST_TO CALL_ONCE CAST CEIL CONCATENATION CONV_2D COS CUMSUM "
    "DEPTH_TO_SPACE DEPTHWISE_CONV_2D DEQUANTIZE DIV DYNAMIC_UPDATE_SLICE ELU EMBEDDING_LOOKUP "
    "EQUAL EXP EXPAND_DIMS FILL FLOOR FLOOR_DIV FLOOR_MOD FULLY_CONNECTED GATHER GATHER_ND GREATER "
    "GREATER_EQUAL HARD_SWISH IF L2_NORMALIZATION L2_POOL_2D LEAKY_RELU LESS LESS_EQUAL LOG "
    "LOG_SOFTMAX LOGICAL_AND LOGICAL_NOT LOGICAL_OR LOGISTIC MAX_POOL_2D MAXIMUM MEAN MINIMUM "
    "MIRROR_PAD MUL NEG NOT_EQUAL PACK PAD PADV2 PRELU QUANTIZE READ_VARIABLE REDUCE_ALL "
    "REDUCE_MAX REDUCE_MIN RELU RELU6 RESHAPE RESIZE_BILINEAR RESIZE_NEAREST_NEIGHBOR REVERSE_V2 "
    "ROUND RSQRT SELECT_V2 SHAPE SIN SLICE SOFTMAX SPACE_TO_BATCH_ND SPACE_TO_DEPTH SPLIT SPLIT_V "
    "SQRT SQUARE SQUARED_DIFFERENCE SQUEEZE STRIDED_SLICE SUB SUM SVDF TANH TRANSPOSE "
    "TRANSPOSE_CONV UNIDIRECTIONAL_SEQUENCE_LSTM UNPACK VAR_HANDLE WHILE ZEROS_LIKE";
constexpr std::string_view kCustomKernels = "CIRCULAR_BUFFER TFLite_Detection_PostProcess ethos-u";

// ONNX operators that convert to those kernels one for one.
constexpr std::array kConvertible = {Family::Abs,
                                     Family::Add,
                                     Family::And,
                                     Family::ArgMax,
                                     Family::ArgMin,
                                     Family::AveragePool,
                                     Family::BatchNormalization,
                                     Family::Cast,
                                     Family::Ceil,
                                     Family::Clip,
                                     Family::Concat,
                                     Family::ConstantOfShape,
                                     Family::Conv,
                                     Family::ConvTranspose,
                                     Family::Cos,
                                     Family::CumSum,
                                     Family::DepthToSpace,
                                     Family::DequantizeLinear,
                                     Family::Div,
                                     Family::Elu,
                                     Family::Equal,
                                     Family::Exp,
                                     Family::Expand,
                                     Family::Flatten,
                                     Family::Floor,
                                     Family::Gather,
                                     Family::GatherND,
                                     Family::Gemm,
                                     Family::GlobalAveragePool,
                                     Family::GlobalMaxPool,
                                     Family::Greater,
                                     Family::GreaterOrEqual,
                                     Family::HardSigmoid,
                                     Family::HardSwish,
                                     Family::Identity,
                                     Family::If,
                                     Family::LeakyRelu,
                                     Family::Less,
                                     Family::LessOrEqual,
                                     Family::Log,
                                     Family::LogSoftmax,
                                     Family::MatMul,
                                     Family::Max,
                                     Family::MaxPool,
                                     Family::Min,
                                     Family::Mul,
                                     Family::Neg,
                                     Family::Not,
                                     Family::Or,
                                     Family::Pad,
                                     Family::PRelu,
                                     Family::QuantizeLinear,
                                     Family::Reciprocal,
                                     Family::ReduceMax,
                                     Family::ReduceMean,
                                     Family::ReduceMin,
                                     Family::ReduceSum,
                                     Family::Relu,
                                     Family::Relu6,
                                     Family::Reshape,
                                     Family::Resize,
                                     Family::Upsample,
                                     Family::Round,
                                     Family::ShapeOf,
                                     Family::Sigmoid,
                                     Family::Sin,
                                     Family::Slice,
                                     Family::Softmax,
                                     Family::SpaceToDepth,
                                     Family::Split,
                                     Family::Sqrt,
                                     Family::Squeeze,
                                     Family::Sub,
                                     Family::Sum,
                                     Family::Tanh,
                                     Family::Transpose,
                                     Family::Unsqueeze,
                                     Family::Where};
// Those that cannot be spelled with them.
constexpr std::array kInconvertible = {Family::Bernoulli,
                                       Family::Compress,
                                       Family::ImageDecoder,
                                       Family::Multinomial,
                                       Family::NonMaxSuppression,
                                       Family::NonZero,
                                       Family::RandomNormal,
                                       Family::RandomNormalLike,
                                       Family::RandomUniform,
                                       Family::RandomUniformLike,
                                       Family::RegexFullMatch,
                                       Family::StringConcat,
                                       Family::StringNormalizer,
                                       Family::StringSplit,
                                       Family::TfIdfVectorizer,
                                       Family::TopK,
                                       Family::Unique};

std::string missingKernel(const Node& node) {
    const bool missing = node.isTfLiteCustom() ? node.type.starts_with("Flex")
                                               : !listsWord(kBuiltinKernels, node.type);
    return missing ? node.type : "";
}

// The first kernel that is missing in the subgraphs that a node calls, or that they call.
std::string missingBelow(const Model& model, const Node& caller, std::vector<bool>& seen) {
    std::vector<int> waiting = caller.bodies();
    while (!waiting.empty()) {
        const int body = waiting.back();
        waiting.pop_back();
        if (seen[body]) {
            continue;
        }
        seen[body] = true;
        for (const Node& node : model.bodies[body].nodes) {
            if (std::string kernel = missingKernel(node); !kernel.empty()) {
                return kernel;
            }
            std::ranges::copy(node.bodies(), std::back_inserter(waiting));
        }
    }
    return "";
}

void warnOf(KernelGaps& gaps, const std::vector<OperatorGroup>& groups,
            fmt::format_string<std::string> sentence) {
    if (!groups.empty()) {
        gaps.warnings.push_back(fmt::format(sentence, listGroups(groups)));
    }
}

KernelGaps gapsInFile(const Model& model, const Network& network) {
    const std::vector<Node>& nodes = model.main().nodes;
    std::vector<bool> seen(model.bodies.size());
    KernelGaps gaps;
    const std::vector<std::optional<OpId>> operators = operatorsOfNodes(model, network);
    // By the file's nodes, so that no what-if hides one.
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        const Node& node = nodes[index];
        const Call call = callOf(model, node);
        std::string label = missingKernel(node);
        if (hasFilter(roleOf(node)) && isFloat(call.input(mainInput(node)).type) &&
            isInteger(call.input(1).type)) {
            label = node.type + " with integer weights and float data";
        }
        label = label.empty() ? missingBelow(model, node, seen) : label;
        if (label.empty()) {
            continue;
        }
        const auto known = std::ranges::find(gaps.missing, label, &OperatorGroup::label);
        OperatorGroup& group =
            known == gaps.missing.end() ? gaps.missing.emplace_back(OperatorGroup{label}) : *known;
        if (operators[index]) {
            group.operators.push_back(*operators[index]);
        }
    }
    const auto needsOwnKernel = [&](OpId op) -> std::string {
        if (!network.operators[op].mainNode) {
            return "";
        }
        const Node& node = model[*network.operators[op].mainNode];
        const bool known = listsWord(kCustomKernels, node.type) ||
                           node.type.starts_with("Signal") || node.type.starts_with("Flex");
        return node.isTfLiteCustom() && !known ? node.type : "";
    };
    warnOf(gaps, groupOperators(network, needsOwnKernel),
           "TFLM has no kernel for the custom operator {}. You must register your own, and its "
           "scratch memory is not counted.");
    if (std::ranges::count(nodes, std::string("ethos-u"), &Node::type) > 0) {
        gaps.warnings.emplace_back(
            "Vela compiled this model, so it runs only on the Ethos-U NPU that it was compiled "
            "for. "
            "The verdict covers memory alone, and does not check that the board has that NPU.");
    }
    const auto hasOldType = [&](int index) {
        const Operator& op = network.operators[index];
        const Weight* filter = network.weightOf(op, WeightUse::Filter);
        return filter != nullptr && isOneOf(filter->type, {DataType::UInt8, DataType::Float16})
                   ? op.type
                   : "";
    };
    warnOf(gaps, groupOperators(network, hasOldType),
           "The weights of {} are uint8 or float16. TFLM's kernels expect int8 or float32, so "
           "convert the model again.");
    return gaps;
}

KernelGaps gapsInConversion(const Network& network) {
    KernelGaps gaps;
    gaps.missing = groupOperators(network, [&](OpId index) {
        const Operator& op = network.operators[index];
        return contains(kInconvertible, op.family) ? op.type : "";
    });
    const auto needsRewriting = [&](int index) {
        const Operator& op = network.operators[index];
        const bool settled =
            contains(kInconvertible, op.family) ||
            (contains(kConvertible, op.family) && !isDynamicallyQuantized(network, op));
        return settled ? "" : op.type;
    };
    warnOf(gaps, groupOperators(network, needsRewriting),
           "TFLM has no direct kernel for {}. A converter may spell it with other operators, whose "
           "tensors are not counted here.");
    return gaps;
}

}  // namespace

KernelGaps findKernelGaps(const Model& model, const Network& network) {
    return model.format == Format::TfLite ? gapsInFile(model, network) : gapsInConversion(network);
}

}  // namespace fitscope::tflm
