#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>

namespace fitscope {

// Spelled as ONNX spells them, where it has them. An operator needs an entry only if some code asks
// for it, or if it has a twin under another name.
// clang-format off
#define FITSCOPE_FAMILIES(X) \
    X(Abs) X(Add) X(And) X(ArgMax) X(ArgMin) X(AssignVariable) X(Atan2) X(Attention) \
    X(AveragePool) X(BatchNormalization) X(BatchToSpace) X(Bernoulli) X(BitShift) X(BitwiseXor) \
    X(Cast) X(Ceil) X(Celu) X(Clip) X(Compress) X(Concat) X(ConstantOfShape) X(Conv) \
    X(ConvTranspose) X(Cos) X(CumSum) X(DepthToSpace) X(DequantizeLinear) X(Div) X(Elu) X(Equal) \
    X(Erf) X(Exp) X(Expand) X(FakeQuant) X(Flatten) X(Floor) X(FloorDiv) X(Gather) X(GatherND) \
    X(Gelu) X(Gemm) X(GlobalAveragePool) X(GlobalMaxPool) X(Greater) X(GreaterOrEqual) \
    X(GroupNormalization) X(HardSigmoid) X(HardSwish) X(Identity) X(If) X(ImageDecoder) \
    X(InstanceNormalization) X(LRN) X(LSTM) X(LayerNormalization) X(LeakyRelu) X(Less) \
    X(LessOrEqual) X(Log) X(LogSoftmax) X(Loop) X(LpNormalization) X(LpPool) X(MatMul) X(Max) \
    X(MaxPool) X(Min) X(Mish) X(Mod) X(Mul) X(Multinomial) X(Neg) X(NonMaxSuppression) X(NonZero) \
    X(Not) X(NotEqual) X(OneHot) X(Or) X(PRelu) X(Pack) X(Pad) X(Pow) X(QuantizeLinear) \
    X(RMSNormalization) X(RNN) X(RandomNormal) X(RandomNormalLike) X(RandomUniform) \
    X(RandomUniformLike) X(Range) X(Rank) X(ReadVariable) X(Reciprocal) X(ReduceL1) X(ReduceL2) \
    X(ReduceLogSum) X(ReduceLogSumExp) X(ReduceMax) X(ReduceMean) X(ReduceMin) X(ReduceProd) \
    X(ReduceSum) X(ReduceSumSquare) X(RegexFullMatch) X(Relu) X(Relu6) X(Reshape) X(Resize) \
    X(Reverse) X(ReverseSequence) X(Round) X(Rsqrt) X(ScatterElements) X(ScatterND) X(Selu) \
    X(ShapeOf) X(Sigmoid) X(Sign) X(Sin) X(Slice) X(Softmax) X(Softplus) X(Softsign) \
    X(SpaceToBatch) X(SpaceToDepth) X(Split) X(Sqrt) X(Square) X(SquaredDifference) X(Squeeze) \
    X(StringConcat) X(StringNormalizer) X(StringSplit) X(Sub) X(Sum) X(Swish) X(Tanh) \
    X(TensorScatter) X(TfIdfVectorizer) X(ThresholdedRelu) X(Tile) X(TopK) X(Transpose) X(Unique) \
    X(Unpack) X(Unsqueeze) X(Upsample) X(VarHandle) X(Where) X(Xor) X(ZerosLike)
// clang-format on

// The plain operator that a node amounts to, whatever its format and quantization.
enum class Family : std::uint8_t {
    Other,
#define FITSCOPE_ENUMERATOR(name) name,
    FITSCOPE_FAMILIES(FITSCOPE_ENUMERATOR)
#undef FITSCOPE_ENUMERATOR
};

[[nodiscard]] std::string_view nameOf(Family family);
// Other for a name that is none.
[[nodiscard]] Family familyNamed(std::string_view name);

[[nodiscard]] constexpr bool isReduction(Family family) {
    return family >= Family::ReduceL1 && family <= Family::ReduceSumSquare;
}

// The numbers in an activation's formula. One that is only known at run time is NaN.
struct Coefficients {
    double min = -std::numeric_limits<double>::infinity();  // Of the Relus and Clip.
    double max = std::numeric_limits<double>::infinity();
    double alpha = 0;  // As ONNX defines them, for LeakyRelu, Elu, HardSigmoid and so on.
    double beta = 0;   // Also TFLite's factor in front of a Softmax.

    bool operator==(const Coefficients&) const = default;
};

}  // namespace fitscope
