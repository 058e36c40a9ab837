#include "core/ops/axes.hpp"
#include "core/ops/window.hpp"

namespace fitscope::ops {
namespace {

struct FilterBank {
    Shape kernel;
    std::int64_t outputs = 0;
    std::int64_t inputsPerGroup = 0;
    std::int64_t groups = 1;

    [[nodiscard]] std::int64_t weightsPerOutput() const {
        return times(inputsPerGroup, elementCount(kernel));
    }
};

FilterBank filterAsStored(const Call& call, const Image& image) {
    const int rank = call.rank();
    const Shape& stored = call.shapeOfRank(call.filterInput(), rank);
    const std::int64_t groups = call.positive("group", 1);
    const std::string& type = call.node().type;
    if (type == "DEPTHWISE_CONV_2D") {
        return {partOf(stored, 1, rank - 1), stored.back(), 1, image.channels};
    }
    if (type == "CONV_3D") {
        return {partOf(stored, 0, rank - 2), stored.back(), stored[rank - 2], 1};
    }
    if (call.isTfLite() || type.starts_with("Nhwc")) {
        const std::int64_t inputs = requirePositive(stored.back(), "filter depth");
        return {partOf(stored, 1, rank - 1), stored[0], inputs, image.channels / inputs};
    }
    if (call.rule().role == Role::ConvTranspose) {
        return {partOf(stored, 2), times(stored[1], groups), dividedEvenly(stored[0], groups),
                groups};
    }
    return {partOf(stored, 2), stored[0], stored[1], groups};
}

FilterBank filterOf(const Call& call, const Image& image) {
    FilterBank filter = filterAsStored(call, image);
    if (filter.groups < 1 || times(filter.inputsPerGroup, filter.groups) != image.channels) {
        reject("its filter takes {} channels, but its input {} has {}",
               times(filter.inputsPerGroup, std::max<std::int64_t>(filter.groups, 1)),
               formatShape(call.shape()), image.channels);
    }
    if (filter.outputs % filter.groups != 0) {
        reject("its {} filters do not divide into {} groups", filter.outputs, filter.groups);
    }
    return filter;
}

Shapes convShapes(const Call& call) {
    const Image image = imageOf(call);
    const FilterBank filter = filterOf(call, image);
    return {image.resized(filter.outputs, slideOver(call, image, filter.kernel).extent)};
}

void convGeometry(const Call& call, Operator& op) {
    const Image image = imageOf(call);
    const FilterBank filter = filterOf(call, image);
    op.groups = filter.groups;
    op.macs = cappedMultiply(elementCount(call.result()), filter.weightsPerOutput());
    if (call.family() == Family::Conv) {  // A deformable one reads anywhere.
        describeWindow(image, slideOver(call, image, filter.kernel), true, op);
    }
}

// The spatial size that a transposed convolution is told to make, if any.
std::optional<Shape> requestedExtent(const Call& call, const Image& image) {
    const int count = countOf(image.extent);
    if (call.isTfLite()) {
        const Shape whole = call.integers(0);
        requireLength(whole, count + 2, "output shape");
        return partOf(whole, 1, count + 1);
    }
    std::optional<Shape> extent = call.list("output_shape");
    if (extent && countOf(*extent) == count + 2) {
        return partOf(*extent, 2);
    }
    if (extent) {
        requireLength(*extent, count, "output_shape");
    }
    return extent;
}

Window spreadOver(const Call& call, const Image& image, const Shape& kernel) {
    const int count = countOf(image.extent);
    const Shape pads = call.perAxis("pads", count * 2, 0);
    const Shape extra = call.perAxis("output_padding", count, 0);
    const std::optional<Shape> requested = requestedExtent(call, image);
    const bool same = padsToSame(call);
    Window window = {stepsOf(call, kernel), {}};
    for (int axis = 0; axis < count; ++axis) {
        Sliding& step = window.sliding[axis];
        const std::int64_t input = image.extent[axis];
        const std::int64_t full = times(input - 1, step.stride) + step.span() + extra[axis];
        std::int64_t length = full - pads[axis] - pads[axis + count];
        step.pad = pads[axis];
        if (requested || same) {
            // Padding only crops, so SAME cannot give more than the full result.
            length = requested ? (*requested)[axis] : std::min(times(input, step.stride), full);
            step.pad = call.isTfLite() && !same ? 0 : leadingPad(call, full - length);
        }
        // TFLite stores the size, so it cannot follow a changed input.
        const std::int64_t covered = same ? length : length - step.span() + 1;
        if (call.isTfLite() && ceilDivide(covered, step.stride) != input) {
            reject("its output size is fixed at {}, which does not suit the input {}", length,
                   formatShape(call.shape()));
        }
        window.extent.push_back(requirePositive(length, "output size"));
    }
    return window;
}

Shapes convTransposeShapes(const Call& call) {
    const Image image = imageOf(call);
    const FilterBank filter = filterOf(call, image);
    return {image.resized(filter.outputs, spreadOver(call, image, filter.kernel).extent)};
}

void convTransposeGeometry(const Call& call, Operator& op) {
    const Image image = imageOf(call);
    const FilterBank filter = filterOf(call, image);
    op.groups = filter.groups;
    op.macs =
        cappedMultiply(cappedMultiply(elementCount(call.shape()), elementCount(filter.kernel)),
                       filter.outputs / filter.groups);
    describeWindow(image, spreadOver(call, image, filter.kernel), true, op);
}

Shapes causalConvShapes(const Call& call) {
    const Shape& input = call.shapeOfRank(0, 3);
    return {input, withAxis(input, 2, call.shapeOfRank(1, 3)[2] - 1)};
}

Shapes col2ImShapes(const Call& call) {
    const Shape& columns = call.shapeOfRank(0, 3);
    std::int64_t channels = columns[1];
    for (const std::int64_t size : call.integers(2)) {
        channels = dividedEvenly(channels, size);
    }
    return {joined({columns[0], channels}, call.integers(1))};
}

}  // namespace

Rules convolutionRules() {
    return {
        {.names = "Conv ms.FusedConv=Conv ms.NhwcConv=Conv ms.NhwcFusedConv=Conv tf.CONV_2D=Conv "
                  "tf.DEPTHWISE_CONV_2D=Conv tf.CONV_3D=Conv",
         .role = Role::Conv,
         .shapes = convShapes,
         .uses = {Data, Filter, Bias, Data},
         .geometry = convGeometry},
        {.names = "QLinearConv=Conv ms.QLinearConv=Conv",
         .role = Role::Conv,
         .shapes = convShapes,
         .uses = {Data, Setting, Setting, Filter, Setting, Setting, Setting, Setting, Bias},
         .type = typeOfInput<7>,
         .geometry = convGeometry},
        {.names = "ConvInteger=Conv",
         .role = Role::Conv,
         .shapes = convShapes,
         .uses = {Data, Filter, Setting},
         .type = always<DataType::Int32>,
         .geometry = convGeometry},
        {.names = "DeformConv",
         .shapes = convShapes,
         .uses = {Data, Filter, Data, Bias, Data},
         .geometry = convGeometry},
        {.names = "ConvTranspose",
         .role = Role::ConvTranspose,
         .shapes = convTransposeShapes,
         .uses = {Data, Filter, Bias},
         .geometry = convTransposeGeometry},
        {.names = "tf.TRANSPOSE_CONV=ConvTranspose",
         .role = Role::ConvTranspose,
         .shapes = convTransposeShapes,
         .uses = {Setting, Filter, Data, Bias},
         .geometry = convTransposeGeometry},
        {.names = "CausalConvWithState",
         .shapes = causalConvShapes,
         .uses = {Data, Filter, Bias, Data}},
        {.names = "Col2Im", .shapes = col2ImShapes, .uses = {Data, Setting}},
    };
}

}  // namespace fitscope::ops
