#include <algorithm>

#include "core/ops/axes.hpp"
#include "core/ops/folding.hpp"
#include "core/ops/window.hpp"

namespace fitscope::ops {
namespace {

std::vector<int> permutationOf(const Call& call) {
    std::vector<int> order = axesBetween(0, call.rank());
    std::ranges::reverse(order);
    if (const std::optional<Shape> listed = call.list("perm", 1)) {
        requireLength(*listed, call.rank(), "perm");
        order = normalAxes(*listed, call.rank());
    }
    return order;
}

Shapes transposeShapes(const Call& call) {
    Shape shape;
    for (const int axis : permutationOf(call)) {
        shape.push_back(call.shape()[axis]);
    }
    return {shape};
}

void transposeGeometry(const Call& call, Operator& op) {
    const std::vector<int> order = permutationOf(call);
    op.carriedAxes.resize(order.size());
    for (int target = 0; target < countOf(order); ++target) {
        op.carriedAxes[order[target]] = target;
    }
}

Numbers foldTranspose(const Call& call) {
    const std::vector<int> order = permutationOf(call);
    Shape source(order.size());
    return generate(call.result(), [&](const Shape& position) {
        for (int target = 0; target < countOf(order); ++target) {
            source[order[target]] = position[target];
        }
        return elementOf(call, 0, source);
    });
}

Shapes expandShapes(const Call& call) {
    return {broadcast(call.shape(), call.integers(1))};
}

Shapes tileShapes(const Call& call) {
    Shape shape = call.integers(1);
    requireLength(shape, call.rank(), "repeats");
    std::ranges::transform(shape, call.shape(), shape.begin(), times);
    return {shape};
}

// Expand and Tile both wrap round their input.
Numbers foldRepeats(const Call& call) {
    const Shape& input = call.shape();
    return generate(call.result(), [&](const Shape& position) {
        Shape source = partOf(position, countOf(position) - countOf(input));
        std::ranges::transform(source, input, source.begin(), std::modulus());
        return elementOf(call, 0, source);
    });
}

Shapes blockShapes(const Call& call) {
    Image image = imageOf(call);
    const std::int64_t block = call.positive("blocksize");
    const auto towardsSpace = call.family() == Family::DepthToSpace ? times : dividedEvenly;
    const auto towardsDepth = call.family() == Family::DepthToSpace ? dividedEvenly : times;
    for (std::int64_t& length : image.extent) {
        length = towardsSpace(length, block);
        image.channels = towardsDepth(image.channels, block);
    }
    return {image.resized(image.channels, image.extent)};
}

Shapes batchBlockShapes(const Call& call) {
    const Shape blocks = call.integers(1);
    const Shape margins = call.integers(2);
    Shape shape = call.shapeOfRankFrom(0, countOf(blocks) + 1);
    requireLength(margins, countOf(blocks) * 2, "margins");
    for (std::size_t index = 0; index < blocks.size(); ++index) {
        const std::int64_t margin = margins[index * 2] + margins[(index * 2) + 1];
        std::int64_t& length = shape[index + 1];
        if (call.family() == Family::SpaceToBatch) {
            length = dividedEvenly(length + margin, blocks[index]);
            shape[0] = times(shape[0], blocks[index]);
        } else {
            shape[0] = dividedEvenly(shape[0], blocks[index]);
            length = times(length, blocks[index]) - margin;
        }
    }
    return {shape};
}

}  // namespace

Rules rearrangingRules() {
    return {
        {.names = "Transpose tf.TRANSPOSE=Transpose",
         .role = Role::Transpose,
         .shapes = transposeShapes,
         .uses = {Data, Setting},
         .geometry = transposeGeometry,
         .fold = foldTranspose},
        {.names = "Expand tf.BROADCAST_TO=Expand",
         .shapes = expandShapes,
         .uses = {Data, Setting},
         .fold = foldRepeats},
        {.names = "Tile tf.TILE=Tile",
         .shapes = tileShapes,
         .uses = {Data, Setting},
         .fold = foldRepeats},
        {.names = "DepthToSpace SpaceToDepth tf.DEPTH_TO_SPACE=DepthToSpace "
                  "tf.SPACE_TO_DEPTH=SpaceToDepth",
         .shapes = blockShapes},
        {.names = "tf.SPACE_TO_BATCH_ND=SpaceToBatch tf.BATCH_TO_SPACE_ND=BatchToSpace",
         .shapes = batchBlockShapes,
         .uses = {Data, Setting}},
        {.names = "ReverseSequence Trilu ms.Trilu tf.REVERSE_V2=Reverse "
                  "tf.REVERSE_SEQUENCE=ReverseSequence",
         .shapes = sameShape,
         .uses = {Data, Setting}},
    };
}

}  // namespace fitscope::ops
