#include <algorithm>

#include "core/ops/axes.hpp"
#include "core/ops/folding.hpp"

namespace fitscope::ops {
namespace {

Shapes gatherShapes(const Call& call) {
    const int axis = call.axis(0);
    const Shape& indices = call.shape(1);
    const std::int64_t shared = call.integer("batch_dims", 0);
    const int skipped = shared == countOf(indices) || shared == 0
                            ? static_cast<int>(shared)
                            : normalAxis(shared, countOf(indices));
    return {joined(joined(partOf(call.shape(), 0, axis), partOf(indices, skipped)),
                   partOf(call.shape(), axis + 1))};
}

std::int64_t indexInto(std::int64_t length, double number) {
    const std::int64_t index = toInteger(number);
    if (index < -length || index >= length) {
        reject("index {} lies outside an axis of {}", index, length);
    }
    return index < 0 ? index + length : index;
}

Numbers foldGather(const Call& call) {
    if (call.flag("batch_dims")) {
        throw NotKnown("");
    }
    const int axis = call.axis(0);
    const int end = axis + countOf(call.shape(1));
    return generate(call.result(), [&](const Shape& position) {
        const std::int64_t index =
            indexInto(call.shape()[axis], elementOf(call, 1, partOf(position, axis, end)));
        return elementOf(call, 0,
                         joined(joined(partOf(position, 0, axis), {index}), partOf(position, end)));
    });
}

Shapes quantizedGatherShapes(const Call& call) {
    const int axis = normalAxis(call.integer("gather_axis", 0), call.rank());
    const Shape shape = joined(joined(partOf(call.shape(), 0, axis), call.shape(1)),
                               partOf(call.shape(), axis + 1));
    const bool packed = call.type(0) == DataType::UInt8 && !shape.empty();
    return {packed ? withAxis(shape, -1, times(shape.back(), 8 / call.positive("bits", 4)))
                   : shape};
}

Shapes lookupShapes(const Call& call) {
    return {joined(call.shape(0), partOf(call.shapeOfRankFrom(1, 1), 1))};
}

Shapes gatherElementsShapes(const Call& call) {
    return {call.shape(1)};
}

Numbers foldGatherElements(const Call& call) {
    const int axis = call.axis(0);
    return generate(call.shapeOfRank(1, call.rank()), [&](const Shape& position) {
        const std::int64_t index = indexInto(call.shape()[axis], elementOf(call, 1, position));
        return elementOf(call, 0, withAxis(position, axis, index));
    });
}

Shapes gatherNdShapes(const Call& call) {
    const Shape& indices = call.shapeOfRankFrom(1, 1);
    const std::int64_t addressed = call.integer("batch_dims", 0) + indices.back();
    if (addressed < 0 || addressed > call.rank()) {
        reject("its indices address {} axes of {}", addressed, formatShape(call.shape()));
    }
    return {joined(partOf(indices, 0, countOf(indices) - 1),
                   partOf(call.shape(), static_cast<int>(addressed)))};
}

// Only into a list, which is how exporters change one axis of a shape.
Numbers foldScatter(const Call& call) {
    Numbers numbers = call.numbers(0);
    const Numbers& indices = call.numbers(1);
    const Numbers& updates = call.numbers(2);
    if (call.rank() != 1 || indices.size() != updates.size() ||
        call.node().text("reduction", "none") != "none") {
        throw NotKnown("");
    }
    for (std::size_t each = 0; each < indices.size(); ++each) {
        numbers[indexInto(countOf(numbers), indices[each])] = updates[each];
    }
    return numbers;
}

Shapes scatterIntoZerosShapes(const Call& call) {
    return {call.integers(2)};
}

Shapes oneHotShapes(const Call& call) {
    const int axis = normalAxis(call.integer("axis", -1), call.rank() + 1);
    return {withNewAxis(call.shape(), axis, call.integerAt(1))};
}

// These two are sized only by constants, as when an exporter turns a mask into axis numbers.
std::int64_t nonZeroCount(const Call& call, int input) {
    const Value& mask = call.input(input);
    if (!mask.numbers) {
        throw NotKnown("gives a shape that depends on the data");
    }
    return countOf(*mask.numbers) - std::ranges::count(*mask.numbers, 0.0);
}

Shapes nonZeroShapes(const Call& call) {
    const std::int64_t count = nonZeroCount(call, 0);
    return {Shape{std::max(call.rank(), 1), count}};
}

Numbers foldNonZero(const Call& call) {
    const Numbers& mask = call.numbers(0);
    Numbers positions;
    for (int index = 0; index < countOf(mask) && call.rank() == 1; ++index) {
        if (mask[index] != 0) {
            positions.push_back(index);
        }
    }
    return positions;
}

Shapes compressShapes(const Call& call) {
    const std::int64_t count = nonZeroCount(call, 1);
    return {call.list("axis") ? withAxis(call.shape(), call.axis(0), count) : Shape{count}};
}

}  // namespace

Rules indexingRules() {
    return {
        {.names = "Gather tf.GATHER=Gather", .shapes = gatherShapes, .fold = foldGather},
        {.names = "ms.GatherBlockQuantized=Gather",
         .shapes = quantizedGatherShapes,
         .type = typeOfInput<2>},
        {.names = "tf.EMBEDDING_LOOKUP=Gather", .shapes = lookupShapes},
        {.names = "GatherElements", .shapes = gatherElementsShapes, .fold = foldGatherElements},
        {.names = "GatherND ms.GatherND tf.GATHER_ND=GatherND", .shapes = gatherNdShapes},
        {.names = "Scatter=ScatterElements ScatterElements ScatterND",
         .shapes = sameShape,
         .fold = foldScatter},
        {.names = "TensorScatter tf.DYNAMIC_UPDATE_SLICE=TensorScatter", .shapes = sameShape},
        {.names = "tf.SCATTER_ND=ScatterND",
         .shapes = scatterIntoZerosShapes,
         .uses = {Data, Data, Setting}},
        {.names = "OneHot tf.ONE_HOT=OneHot",
         .shapes = oneHotShapes,
         .uses = {Data, Setting},
         .type = typeOfInput<2>},
        {.names = "NonZero",
         .shapes = nonZeroShapes,
         .type = always<DataType::Int64>,
         .fold = foldNonZero},
        {.names = "Compress", .shapes = compressShapes},
        {.names = "NonMaxSuppression",
         .shapes = dataDependent,
         .uses = {Data, Data, Setting},
         .type = always<DataType::Int64>},
        {.names = "Unique ms.Unique tf.UNIQUE=Unique tf.WHERE=NonZero",
         .shapes = dataDependent,
         .type = valuesThenIndices},
    };
}

}  // namespace fitscope::ops
