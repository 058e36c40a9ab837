#include <algorithm>
#include <cmath>
#include <map>

#include "core/ops/axes.hpp"
#include "core/ops/folding.hpp"

namespace fitscope::ops {
namespace {

Shapes broadcastShapes(const Call& call) {
    if (call.flag("broadcast")) {  // Before opset 7, the second input was fitted to the first.
        return sameShape(call);
    }
    Shape shape;
    for (const int input : call.dataInputs()) {
        shape = broadcast(shape, call.shape(input));
    }
    return {shape};
}

Shapes preluShapes(const Call& call) {
    return {call.node().opset < 7 && !call.isTfLite() ? call.shape()
                                                      : broadcast(call.shape(), call.shape(1))};
}

Shapes dropoutShapes(const Call& call) {
    return {call.shape(), call.shape()};
}

DataType dropoutType(const Call& call) {
    return call.output() == 1 && call.node().opset >= 10 ? DataType::Bool : call.type(0);
}

DataType castType(const Call& call) {
    return typeAttribute(call, "to", DataType::Unknown);
}

DataType quantizedType(const Call& call) {
    return call.has(2) ? call.type(2) : typeAttribute(call, "output_dtype", DataType::UInt8);
}

DataType dequantizedType(const Call& call) {
    return typeAttribute(call, "output_dtype", call.type(1));
}

Shapes dynamicQuantizeShapes(const Call& call) {
    return {call.shape(), Shape(), Shape()};
}

DataType dynamicQuantizeType(const Call& call) {
    return call.output() == 1 ? DataType::Float32 : DataType::UInt8;
}

double truthOf(bool condition) {
    return condition ? 1.0 : 0.0;
}

Numbers foldUnary(const Call& call) {
    static const std::map<Family, double (*)(double)> kFunctions = {
        {Family::Abs, [](double x) { return std::abs(x); }},
        {Family::Ceil, [](double x) { return std::ceil(x); }},
        {Family::Exp, [](double x) { return std::exp(x); }},
        {Family::Floor, [](double x) { return std::floor(x); }},
        {Family::Log, [](double x) { return std::log(x); }},
        {Family::Neg, [](double x) { return -x; }},
        {Family::Not, [](double x) { return truthOf(x == 0); }},
        {Family::Reciprocal, [](double x) { return 1 / x; }},
        {Family::Relu, [](double x) { return std::max(x, 0.0); }},
        {Family::Round, [](double x) { return std::nearbyint(x); }},
        {Family::Sign, [](double x) { return truthOf(x > 0) - truthOf(x < 0); }},
        {Family::Sqrt, [](double x) { return std::sqrt(x); }},
    };
    Numbers numbers = call.numbers(0);
    std::ranges::transform(numbers, numbers.begin(), kFunctions.at(call.family()));
    return numbers;
}

Numbers foldBinary(const Call& call) {
    static const std::map<Family, double (*)(double, double)> kFunctions = {
        {Family::Add, [](double a, double b) { return a + b; }},
        {Family::And, [](double a, double b) { return truthOf(a != 0 && b != 0); }},
        {Family::Div, [](double a, double b) { return a / b; }},
        {Family::Equal, [](double a, double b) { return truthOf(a == b); }},
        {Family::FloorDiv, [](double a, double b) { return std::floor(a / b); }},
        {Family::Greater, [](double a, double b) { return truthOf(a > b); }},
        {Family::GreaterOrEqual, [](double a, double b) { return truthOf(a >= b); }},
        {Family::Less, [](double a, double b) { return truthOf(a < b); }},
        {Family::LessOrEqual, [](double a, double b) { return truthOf(a <= b); }},
        {Family::Max, [](double a, double b) { return std::max(a, b); }},
        {Family::Min, [](double a, double b) { return std::min(a, b); }},
        {Family::Mod, [](double a, double b) { return a - (b * std::floor(a / b)); }},
        {Family::Mul, [](double a, double b) { return a * b; }},
        {Family::NotEqual, [](double a, double b) { return truthOf(a != b); }},
        {Family::Or, [](double a, double b) { return truthOf(a != 0 || b != 0); }},
        {Family::Pow, [](double a, double b) { return std::pow(a, b); }},

        {Family::Sub, [](double a, double b) { return a - b; }},
        {Family::Sum, [](double a, double b) { return a + b; }},
        {Family::Xor, [](double a, double b) { return truthOf((a != 0) != (b != 0)); }},
    };
    const auto remainder = [](double a, double b) { return std::fmod(a, b); };
    const auto combine = call.flag("fmod") ? +remainder : kFunctions.at(call.family());
    const int inputs = countOf(call.node().inputs);
    return generate(call.result(), [&](const Shape& position) {
        double value = elementOf(call, 0, position);
        for (int input = 1; input < inputs; ++input) {
            value = combine(value, elementOf(call, input, position));
        }
        return value;
    });
}

Numbers foldWhere(const Call& call) {
    return generate(call.result(), [&](const Shape& position) {
        return elementOf(call, elementOf(call, 0, position) != 0 ? 1 : 2, position);
    });
}

Numbers foldClip(const Call& call) {
    if (!call.node().attributes.empty()) {  // Bounds in attributes: floats, so never a shape.
        throw NotKnown("");
    }
    Numbers numbers = call.numbers(0);
    for (double& number : numbers) {
        number = call.has(1) ? std::max(number, call.number(1)) : number;
        number = call.has(2) ? std::min(number, call.number(2)) : number;
    }
    return numbers;
}

Rules conversionRules() {
    return {
        {.names = "Identity", .role = Role::Identity, .shapes = sameShape, .fold = foldCopy},
        {.names = "Dropout",
         .role = Role::Identity,
         .shapes = dropoutShapes,
         .uses = {Data, Setting},
         .type = dropoutType,
         .fold = foldCopy},
        {.names = "Cast tf.CAST=Cast",
         .role = Role::Pointwise,
         .shapes = sameShape,
         .type = castType,
         .fold = foldCopy},
        {.names = "BitCast", .role = Role::Pointwise, .shapes = sameShape, .type = castType},
        {.names = "CastLike=Cast",
         .role = Role::Pointwise,
         .shapes = sameShape,
         .uses = {Data, TypeOnly},
         .type = typeOfInput<1>,
         .fold = foldCopy},
        {.names = "QuantizeLinear ms.QuantizeLinear tf.QUANTIZE=QuantizeLinear",
         .role = Role::Quantize,
         .shapes = sameShape,
         .uses = {Data, Setting},
         .type = quantizedType},
        {.names = "DequantizeLinear ms.DequantizeLinear tf.DEQUANTIZE=DequantizeLinear",
         .role = Role::Dequantize,
         .shapes = sameShape,
         .uses = {Data, Setting},
         .type = dequantizedType},
        {.names = "DynamicQuantizeLinear",
         .shapes = dynamicQuantizeShapes,
         .type = dynamicQuantizeType},
    };
}

Rules unaryRules() {
    return {
        {.names = "Relu tf.RELU=Relu",
         .role = Role::Activation,
         .shapes = sameShape,
         .fold = foldUnary},
        {.names = "Clip",
         .role = Role::Activation,
         .shapes = sameShape,
         .uses = {Data, Setting},
         .fold = foldClip},
        {.names = "Celu Elu Gelu HardSigmoid HardSwish LeakyRelu Mish Selu Sigmoid Softplus "
                  "Softsign Swish Tanh ThresholdedRelu ms.Gelu ms.QuickGelu=Swish "
                  "ms.QLinearSigmoid=Sigmoid ms.QLinearLeakyRelu=LeakyRelu tf.ELU=Elu "
                  "tf.GELU=Gelu tf.HARD_SWISH=HardSwish tf.LEAKY_RELU=LeakyRelu "
                  "tf.LOGISTIC=Sigmoid tf.RELU6=Relu6 tf.RELU_N1_TO_1=Clip tf.RELU_0_TO_1=Clip "
                  "tf.TANH=Tanh",
         .role = Role::Activation,
         .shapes = sameShape,
         .uses = {Data, Setting}},
        {.names = "ms.FastGelu=Gelu ms.BiasGelu=Gelu",
         .role = Role::Activation,
         .shapes = sameShape},
        {.names = "PRelu tf.PRELU=PRelu", .role = Role::Activation, .shapes = preluShapes},
        {.names = "Abs Ceil Exp Floor Log Neg Not Reciprocal Round Sign Sqrt tf.ABS=Abs "
                  "tf.CEIL=Ceil tf.EXP=Exp tf.FLOOR=Floor tf.LOG=Log tf.LOGICAL_NOT=Not "
                  "tf.NEG=Neg tf.ROUND=Round tf.SIGN=Sign tf.SQRT=Sqrt",
         .role = Role::Pointwise,
         .shapes = sameShape,
         .fold = foldUnary},
        {.names = "Acos Acosh Asin Asinh Atan Atanh BitwiseNot Cos Cosh Erf Shrink Sin Sinh Tan "
                  "ml.Binarizer tf.COS=Cos tf.SIN=Sin tf.RSQRT=Rsqrt tf.SQUARE=Square "
                  "tf.FAKE_QUANT=FakeQuant tf.ZEROS_LIKE=ZerosLike",
         .role = Role::Pointwise,
         .shapes = sameShape},
        {.names = "IsInf IsNaN",
         .role = Role::Pointwise,
         .shapes = sameShape,
         .type = always<DataType::Bool>},
    };
}

Rules binaryRules() {
    return {
        {.names = "Add Sub Mul Div tf.ADD=Add tf.SUB=Sub tf.MUL=Mul tf.DIV=Div",
         .role = Role::Arithmetic,
         .shapes = broadcastShapes,
         .fold = foldBinary},
        {.names = "ms.QLinearAdd=Add ms.QLinearMul=Mul",
         .role = Role::Arithmetic,
         .shapes = broadcastShapes,
         .uses = {Data, Setting, Setting, Data, Setting}},
        {.names = "And Max Min Mod Or Pow Sum Xor tf.ADD_N=Sum tf.FLOOR_DIV=FloorDiv "
                  "tf.FLOOR_MOD=Mod tf.LOGICAL_AND=And tf.LOGICAL_OR=Or tf.MAXIMUM=Max "
                  "tf.MINIMUM=Min tf.POW=Pow",
         .role = Role::Pointwise,
         .shapes = broadcastShapes,
         .fold = foldBinary},
        {.names = "BitShift BitwiseAnd BitwiseOr BitwiseXor Mean ms.BiasAdd=Sum tf.ATAN2=Atan2 "
                  "tf.BITWISE_XOR=BitwiseXor tf.RIGHT_SHIFT=BitShift "
                  "tf.SQUARED_DIFFERENCE=SquaredDifference",
         .role = Role::Pointwise,
         .shapes = broadcastShapes},
        {.names = "Equal Greater GreaterOrEqual Less LessOrEqual tf.EQUAL=Equal "
                  "tf.NOT_EQUAL=NotEqual tf.GREATER=Greater tf.GREATER_EQUAL=GreaterOrEqual "
                  "tf.LESS=Less tf.LESS_EQUAL=LessOrEqual",
         .role = Role::Pointwise,
         .shapes = broadcastShapes,
         .type = always<DataType::Bool>,
         .fold = foldBinary},
        {.names = "Where tf.SELECT=Where tf.SELECT_V2=Where",
         .role = Role::Pointwise,
         .shapes = broadcastShapes,
         .type = typeOfInput<1>,
         .fold = foldWhere},
        {.names = "ms.QLinearWhere=Where",
         .role = Role::Pointwise,
         .shapes = broadcastShapes,
         .uses = {Data, Data, Setting, Setting, Data, Setting},
         .type = typeOfInput<1>},
    };
}

}  // namespace

Rules elementwiseRules() {
    Rules rules = conversionRules();
    std::ranges::copy(unaryRules(), std::back_inserter(rules));
    std::ranges::copy(binaryRules(), std::back_inserter(rules));
    return rules;
}

}  // namespace fitscope::ops
