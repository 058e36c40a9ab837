#include <algorithm>

#include "core/ops/axes.hpp"
#include "core/ops/window.hpp"

namespace fitscope::ops {
namespace {

Shapes poolShapes(const Call& call) {
    const Image image = imageOf(call);
    const Window window = slideOver(call, image, call.requiredList("kernel_shape"));
    const Shape shape = image.resized(image.channels, window.extent);
    return {shape, shape};
}

Shapes globalPoolShapes(const Call& call) {
    return {reduced(call.shape(), imageOf(call).spatialAxes(), true)};
}

void globalPoolGeometry(const Call& call, Operator& op) {
    const Image image = imageOf(call);
    op.ownGrid = image.grid();
    op.carriedAxes = carryAllBut(call.rank(), image.spatialAxes());
}

bool coversAll(const Image& image, const Window& window) {
    return elementCount(window.extent) == 1 &&
           std::ranges::equal(window.sliding, image.extent, [](const Sliding& step, auto length) {
               return step == Sliding{length, step.stride, 1, 0};
           });
}

void poolGeometry(const Call& call, Operator& op) {
    if (call.outputCount() > 1 && call.node().outputs[1] != ValueId::None) {
        return;  // Its indices count from the corner of the whole image.
    }
    const Image image = imageOf(call);
    const Window window = slideOver(call, image, call.requiredList("kernel_shape"));
    if (coversAll(image, window) && call.family() == Family::AveragePool) {
        op.role = Role::GlobalPool;  // TFLite has no other way to say so.
        globalPoolGeometry(call, op);
    } else {
        describeWindow(image, window, false, op);
    }
}

Shapes maxUnpoolShapes(const Call& call) {
    if (call.has(2)) {
        return {call.integers(2)};
    }
    const Image image = imageOf(call);
    const int count = countOf(image.extent);
    const std::vector<Sliding> steps = stepsOf(call, call.perAxis("kernel_shape", count, 1));
    const Shape pads = call.perAxis("pads", count * 2, 0);
    Shape extent;
    for (int axis = 0; axis < count; ++axis) {
        extent.push_back(times(image.extent[axis] - 1, steps[axis].stride) + steps[axis].kernel -
                         pads[axis] - pads[axis + count]);
    }
    return {image.resized(image.channels, extent)};
}

Shapes roiAlignShapes(const Call& call) {
    return {Shape{call.shapeOfRank(1, 2)[0], call.shapeOfRank(0, 4)[1],
                  call.positive("output_height", 1), call.positive("output_width", 1)}};
}

Shapes roiPoolShapes(const Call& call) {
    return {joined({call.shapeOfRank(1, 2)[0], call.shapeOfRank(0, 4)[1]},
                   call.perAxis("pooled_shape", 2, 1))};
}

}  // namespace

Rules poolingRules() {
    return {
        {.names = "MaxPool AveragePool LpPool ms.NhwcMaxPool=MaxPool "
                  "ms.QLinearAveragePool=AveragePool tf.MAX_POOL_2D=MaxPool "
                  "tf.AVERAGE_POOL_2D=AveragePool tf.L2_POOL_2D=LpPool",
         .role = Role::Pool,
         .shapes = poolShapes,
         .uses = {Data, Setting},
         .type = valuesThenIndices,
         .geometry = poolGeometry},
        {.names = "GlobalAveragePool GlobalMaxPool GlobalLpPool "
                  "ms.QLinearGlobalAveragePool=GlobalAveragePool",
         .role = Role::GlobalPool,
         .shapes = globalPoolShapes,
         .uses = {Data, Setting},
         .geometry = globalPoolGeometry},
        {.names = "MaxUnpool", .shapes = maxUnpoolShapes, .uses = {Data, Data, Setting}},
        {.names = "RoiAlign", .shapes = roiAlignShapes},
        {.names = "MaxRoiPool", .shapes = roiPoolShapes},
    };
}

}  // namespace fitscope::ops
