#include "core/check/taps.hpp"

#include <cmath>

namespace fitscope {
namespace {

// ONNX's Resize formulas as it states them, in floating point.
double resizedCoordinate(Coordinates mode, double index, double before, double after) {
    switch (mode) {
        case Coordinates::Asymmetric:
            return index * before / after;
        case Coordinates::AlignCorners:
            return after == 1 ? 0 : index * (before - 1) / (after - 1);
        case Coordinates::Centres:
            return (index + 0.5) * before / after;
        case Coordinates::PyTorchHalfPixel:
            return after == 1 ? 0 : ((index + 0.5) * before / after) - 0.5;
        default:
            return ((index + 0.5) * before / after) - 0.5;
    }
}

// TFLite's kernels round the scale first, so the error grows along the axis.
double steppedCoordinate(const Resampling& resampling, double index, double before, double after) {
    const double corners = resampling.coordinates == Coordinates::AlignCorners && after > 1 ? 1 : 0;
    const double scale = (before - corners) / (after - corners);
    if (resampling.stepping == Stepping::SinglePrecision) {
        const double centre = resampling.coordinates == Coordinates::Centres ? 0.5 : 0;
        return static_cast<float>(index + centre) * static_cast<float>(scale);
    }
    const double step = std::round(1024 * scale);
    return ((index * step) +
            (resampling.coordinates == Coordinates::HalfPixel ? std::floor(step / 2) - 512 : 0)) /
           1024;
}

double sourceCoordinate(const Resampling& resampling, double index, double before, double after) {
    return resampling.stepping == Stepping::Exact
               ? resizedCoordinate(resampling.coordinates, index, before, after)
               : steppedCoordinate(resampling, index, before, after);
}

std::array<double, 2> resizedSources(Sampling sampling, double at) {
    switch (sampling) {
        case Sampling::Linear:
            return {std::floor(at), std::ceil(at)};
        case Sampling::Floor:
            return {std::floor(at), std::floor(at)};
        case Sampling::Ceil:
            return {std::ceil(at), std::ceil(at)};
        case Sampling::RoundUp:
            return {std::floor(at + 0.5), std::floor(at + 0.5)};
        default:
            return {std::ceil(at - 0.5), std::ceil(at - 0.5)};
    }
}

void addWindowTaps(const Sliding& sliding, bool transposed, std::int64_t index,
                   std::vector<std::int64_t>& taps) {
    for (std::int64_t tap = 0; tap < sliding.kernel; ++tap) {
        const std::int64_t shift = (tap * sliding.dilation) - sliding.pad;
        if (!transposed) {
            taps.push_back((index * sliding.stride) + shift);
        } else if ((index - shift) % sliding.stride == 0) {
            taps.push_back((index - shift) /
                           sliding.stride);  // Input i adds to output i * s + shift.
        }
    }
}

}  // namespace

void listTaps(const Network& network, const Operator& op, int input, int axis, Range loop,
              std::vector<std::int64_t>& taps) {
    const std::int64_t length = network.tensors[op.inputs[input]].extent(axis);
    const Reach reach = input == 0 || op.reach == Reach::Join ? op.reach : Reach::PerPixel;
    const std::int64_t offset = reach == Reach::Join ? network.joinOffset(op, input, axis) : 0;
    const bool windowed = reach == Reach::Slide || reach == Reach::Spread;
    if (!isTileable(op.reach) || (length == 1 && reach == Reach::PerPixel)) {
        loop = {0, length};
    }
    taps.clear();
    for (std::int64_t index = loop.begin; index < loop.end; ++index) {
        if (windowed) {
            addWindowTaps(network.slidingOf(op, axis), reach == Reach::Spread, index, taps);
        } else if (reach == Reach::Resample) {
            const double at = sourceCoordinate(
                op.resampling, static_cast<double>(index), static_cast<double>(length),
                static_cast<double>(network.outputOf(op).extent(axis)));
            for (const double source : resizedSources(op.resampling.sampling, at)) {
                taps.push_back(std::clamp<std::int64_t>(std::llround(source), 0, length - 1));
            }
        } else {
            taps.push_back(index - offset);
        }
    }
    std::erase_if(taps, [&](std::int64_t tap) { return tap < 0 || tap >= length; });
    std::ranges::sort(taps);
    taps.erase(std::unique(taps.begin(), taps.end()), taps.end());
}

}  // namespace fitscope
