#include <algorithm>
#include <cmath>

#include "core/ops/axes.hpp"
#include "core/ops/folding.hpp"

namespace fitscope::ops {
namespace {

Shape reportedAxes(const Call& call) {
    const auto bound = [&](std::string_view key, int fallback) {
        const std::int64_t axis = call.integer(key, fallback);
        return static_cast<int>(
            std::clamp<std::int64_t>(axis < 0 ? axis + call.rank() : axis, 0, call.rank()));
    };
    const int begin = bound("start", 0);
    return partOf(call.shape(), begin, std::max(begin, bound("end", call.rank())));
}

Shapes shapeOfShapes(const Call& call) {
    return {Shape{countOf(reportedAxes(call))}};
}

Numbers foldShapeOf(const Call& call) {
    const Shape axes = reportedAxes(call);
    Numbers numbers(axes.size());
    std::ranges::transform(axes, numbers.begin(),
                           [](std::int64_t size) { return static_cast<double>(size); });
    return numbers;
}

Shapes scalarShapes(const Call& /*call*/) {
    return {Shape()};
}

Numbers foldSize(const Call& call) {
    return {static_cast<double>(call.family() == Family::Rank ? call.rank()
                                                              : elementCount(call.shape()))};
}

Shapes givenShapes(const Call& call) {
    return {call.requiredList("shape", 0)};
}

DataType fillType(const Call& call) {
    const Value* fill = call.tensor("value");
    return fill == nullptr ? DataType::Float32 : fill->type;
}

Numbers foldFill(const Call& call) {
    const Value* fill = call.has(1) ? &call.input(1) : call.tensor("value");
    if (fill != nullptr && (!fill->numbers || fill->numbers->empty())) {
        throw NotKnown("");
    }
    Numbers numbers(elementCount(call.result()), fill == nullptr ? 0.0 : fill->numbers->front());
    return numbers;
}

Shapes rangeShapes(const Call& call) {
    const double step = call.number(2);
    if (step == 0) {
        reject("its step is zero");
    }
    const double count = std::ceil((call.number(1) - call.number(0)) / step);
    return {Shape{std::max<std::int64_t>(toInteger(count), 0)}};
}

Numbers foldRange(const Call& call) {
    return generate(call.result(), [&](const Shape& position) {
        return call.number(0) + (static_cast<double>(position[0]) * call.number(2));
    });
}

DataType chosenOrInputType(const Call& call) {
    return typeAttribute(call, "dtype", call.has(0) ? call.type(0) : DataType::Float32);
}

Shapes multinomialShapes(const Call& call) {
    const std::int64_t samples = call.has(1) ? call.integerAt(1) : call.positive("sample_size", 1);
    return {Shape{call.shapeOfRank(0, 2)[0], samples}};
}

DataType multinomialType(const Call& call) {
    return typeAttribute(call, "dtype", DataType::Int32);
}

}  // namespace

Rules generatorRules() {
    return {
        {.names = "Shape=ShapeOf tf.SHAPE=ShapeOf",
         .role = Role::ShapeOf,
         .shapes = shapeOfShapes,
         .type = always<DataType::Int64>,
         .fold = foldShapeOf},
        {.names = "Size tf.RANK=Rank",
         .role = Role::ShapeOf,
         .shapes = scalarShapes,
         .type = always<DataType::Int64>,
         .fold = foldSize},
        {.names = "ConstantOfShape tf.FILL=ConstantOfShape",
         .shapes = givenShapes,
         .uses = {Setting},
         .type = fillType,
         .fold = foldFill},
        {.names = "Range ms.Range tf.RANGE=Range",
         .shapes = rangeShapes,
         .uses = {Setting},
         .fold = foldRange},
        {.names = "EyeLike", .shapes = sameShape, .type = chosenOrInputType},
        {.names = "RandomNormal RandomUniform tf.RANDOM_STANDARD_NORMAL=RandomNormal "
                  "tf.RANDOM_UNIFORM=RandomUniform",
         .role = Role::Random,
         .shapes = givenShapes,
         .uses = {Setting},
         .type = chosenOrInputType},
        {.names = "RandomNormalLike RandomUniformLike Bernoulli",
         .role = Role::Random,
         .shapes = sameShape,
         .type = chosenOrInputType},
        {.names = "Multinomial tf.MULTINOMIAL=Multinomial",
         .role = Role::Random,
         .shapes = multinomialShapes,
         .uses = {Data, Setting},
         .type = multinomialType},
    };
}

}  // namespace fitscope::ops
