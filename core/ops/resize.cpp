#include <algorithm>
#include <cmath>
#include <map>

#include "core/ops/axes.hpp"
#include "core/ops/call.hpp"

namespace fitscope::ops {
namespace {

// Upsample, and Resize as opset 10 had it.
bool isEarlyResize(const Call& call) {
    return !call.isTfLite() && (call.node().type == "Upsample" || call.node().opset < 11);
}

std::vector<int> listedAxes(const Call& call) {
    const std::optional<Shape> axes = call.list("axes");
    return axes ? normalAxes(*axes, call.rank()) : axesBetween(0, call.rank());
}

// Empty when the node gives sizes.
Numbers scalesOf(const Call& call) {
    if (const Attribute* scales = call.node().attribute("scales")) {
        return scales->floats;
    }
    const int input = isEarlyResize(call) ? 1 : 2;
    return call.has(input) && !call.isTfLite() ? call.numbers(input) : Numbers();
}

// Runtimes multiply in single precision, which decides sizes such as 10 x 0.7.
double scaledLength(std::int64_t length, double scale) {
    if (std::isnan(scale) || scale <= 0 || scale >= static_cast<double>(kFar)) {
        reject("its scale of {} is out of range", scale);
    }
    return static_cast<float>(length) * static_cast<float>(scale);
}

Shape resizedToSizes(const Call& call, const std::vector<int>& axes) {
    Shape shape = call.shape();
    const Shape sizes = call.integers(3);
    requireLength(sizes, countOf(axes), "sizes");
    const std::string policy = call.node().text("keep_aspect_ratio_policy", "stretch");
    Numbers ratios;
    for (int index = 0; index < countOf(axes); ++index) {
        ratios.push_back(ratioOf(sizes[index], shape[axes[index]]));
        shape[axes[index]] = sizes[index];
    }
    if (policy != "stretch" && !ratios.empty()) {
        const double scale =
            policy == "not_larger" ? std::ranges::min(ratios) : std::ranges::max(ratios);
        for (const int axis : axes) {
            shape[axis] = toInteger(std::round(scaledLength(call.shape()[axis], scale)));
        }
    }
    return shape;
}

Shapes resizeShapes(const Call& call) {
    Shape shape = call.shape();
    const std::vector<int> axes = listedAxes(call);
    const Numbers scales = scalesOf(call);
    if (scales.empty()) {
        return {resizedToSizes(call, axes)};
    }
    if (scales.size() != axes.size()) {
        reject("it has {} scales for {} axes", scales.size(), axes.size());
    }
    if (call.node().text("coordinate_transformation_mode") == "tf_crop_and_resize") {
        throw NotKnown("crops and scales at once, which runtimes size differently");
    }
    for (int index = 0; index < countOf(axes); ++index) {
        shape[axes[index]] = toInteger(scaledLength(shape[axes[index]], scales[index]));
    }
    return {shape};
}

Shapes resizeImageShapes(const Call& call) {
    const Shape& input = call.shapeOfRank(0, 4);
    const Shape size = call.integers(1);
    requireLength(size, 2, "size");
    return {Shape{input[0], size[0], size[1], input[3]}};
}

// Whether the two lengths of each axis say all about its scale.
bool scalesFollowFromLengths(const Call& call) {
    const Numbers scales = scalesOf(call);
    const std::vector<int> axes = listedAxes(call);
    for (int index = 0; index < countOf(scales); ++index) {
        const auto input = static_cast<double>(call.shape()[axes[index]]);
        const bool exact = input * scales[index] == static_cast<double>(call.result()[axes[index]]);
        if (!exact || (isEarlyResize(call) && scales[index] < 1)) {
            return false;
        }
    }
    return call.node().text("keep_aspect_ratio_policy", "stretch") == "stretch";
}

std::optional<Resampling> resamplingOf(const Call& call) {
    static const std::map<std::string_view, Coordinates> kCoordinates = {
        {"half_pixel", Coordinates::HalfPixel},
        {"half_pixel_symmetric", Coordinates::HalfPixel},
        {"pytorch_half_pixel", Coordinates::PyTorchHalfPixel},
        {"asymmetric", Coordinates::Asymmetric},
        {"align_corners", Coordinates::AlignCorners},
        {"tf_half_pixel_for_nn", Coordinates::Centres},
    };
    static const std::map<std::string_view, Sampling> kSamplings = {
        {"linear", Sampling::Linear},
        {"bilinear", Sampling::Linear},
        {"floor", Sampling::Floor},
        {"ceil", Sampling::Ceil},
        {"round_prefer_floor", Sampling::RoundDown},
        {"round_prefer_ceil", Sampling::RoundUp},
    };
    const Node& node = call.node();
    const bool early = isEarlyResize(call);
    const std::string mode = node.text("mode", "nearest");
    const auto coordinates = kCoordinates.find(
        node.text("coordinate_transformation_mode", early ? "asymmetric" : "half_pixel"));
    const auto sampling = kSamplings.find(
        mode == "nearest" ? node.text("nearest_mode", early ? "floor" : "round_prefer_floor")
                          : mode);
    if (coordinates == kCoordinates.end() || sampling == kSamplings.end() ||
        call.flag("antialias") || !scalesFollowFromLengths(call)) {
        return std::nullopt;
    }
    Resampling resampling{coordinates->second, sampling->second};
    if (call.isTfLite() && resampling.sampling != Sampling::Linear) {
        resampling.stepping = Stepping::SinglePrecision;
    } else if (call.isTfLite() && isInteger(call.type(0))) {
        resampling.stepping = Stepping::TenBits;
    }
    return resampling;
}

void resizeGeometry(const Call& call, Operator& op) {
    const int rank = call.rank();
    const std::optional<Resampling> resampling = resamplingOf(call);
    if (!resampling || rank < 3 || rank > 4 || elementCount(call.result()) == 0) {
        return;
    }
    const auto kept = [&](int axis) { return call.shape()[axis] == call.result()[axis]; };
    const bool channelsLast = call.isTfLite() || !kept(1);
    if (!kept(0) || !kept(channelsLast ? rank - 1 : 1)) {
        return;
    }
    const int rows = channelsLast ? 1 : 2;
    op.ownGrid = {rows, rank == 4 ? rows + 1 : kNone};
    op.carriedAxes = axesBetween(0, rank);
    op.resampling = *resampling;
}

Shapes gridSampleShapes(const Call& call) {
    const Shape& input = call.shapeOfRankFrom(0, 3);
    const Shape& grid = call.shapeOfRank(1, countOf(input));
    return {joined(partOf(input, 0, 2), partOf(grid, 1, countOf(grid) - 1))};
}

Shapes affineGridShapes(const Call& call) {
    const Shape size = call.integers(1);
    requireLength(size, size.size() == 5 ? 5 : 4, "size");
    return {joined(reduced(size, {1}, false), {countOf(size) - 2})};
}

Shapes centerCropShapes(const Call& call) {
    Shape shape = call.shape();
    const std::vector<int> axes = listedAxes(call);
    const Shape sizes = call.integers(1);
    requireLength(sizes, countOf(axes), "shape");
    for (int index = 0; index < countOf(axes); ++index) {
        shape[axes[index]] = sizes[index];
    }
    return {shape};
}

}  // namespace

Rules resizeRules() {
    return {
        {.names = "Resize Upsample",
         .role = Role::Resize,
         .shapes = resizeShapes,
         .uses = {Data, Setting},
         .geometry = resizeGeometry},
        {.names = "tf.RESIZE_BILINEAR=Resize tf.RESIZE_NEAREST_NEIGHBOR=Resize",
         .role = Role::Resize,
         .shapes = resizeImageShapes,
         .uses = {Data, Setting},
         .geometry = resizeGeometry},
        {.names = "GridSample ms.GridSample", .shapes = gridSampleShapes},
        {.names = "AffineGrid", .shapes = affineGridShapes, .uses = {Data, Setting}},
        {.names = "CenterCropPad", .shapes = centerCropShapes, .uses = {Data, Setting}},
    };
}

}  // namespace fitscope::ops
