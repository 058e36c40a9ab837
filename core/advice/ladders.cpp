#include "core/advice/ladders.hpp"

#include "core/passes/whatif/image.hpp"

namespace fitscope {

Settings SizeLadder::resized(Settings settings, const GridSize& size) const {
    if (settings.whatIf.crop) {
        settings.whatIf.crop = {size[kRows], size[kColumns]};
    } else {
        settings.inputShapes = withInputShape(settings.inputShapes, resizedInput(input, size));
    }
    return settings;
}

GridSize SizeLadder::sizeAt(std::int64_t length) const {
    const GridSize own = input.grid();
    const int longer = longerAxis();
    const int shorter = 1 - longer;
    const std::int64_t unit = length % stride[longer] == 0 ? stride[shorter] : 1;
    const std::int64_t units = ((own[shorter] * length / own[longer]) + (unit / 2)) / unit;
    GridSize size;
    size[longer] = length;
    size[shorter] = std::min(std::max<std::int64_t>(units, 1) * unit, own[shorter]);
    return size;
}

std::string SizeLadder::text(const GridSize& size) const {
    return input.gridAxes[kColumns] == kNone ? std::to_string(size[kRows])
                                             : fmt::format("{}×{}", size[kRows], size[kColumns]);
}

Result<SizeLadder> sizeLadderOf(const Network& network) {
    constexpr std::int64_t kMostSizes = 40;
    constexpr std::int64_t kSmallestUseful = 32;
    const Result<TensorId> input = imageInput(network);
    if (!input) {
        return errorOf(input);
    }
    SizeLadder ladder{network.tensors[*input], totalStride(network)};
    const GridSize own = ladder.input.grid();
    const int longer = ladder.longerAxis();
    const std::int64_t step =
        ladder.stride[longer] * ceilDivide(own[longer], ladder.stride[longer] * kMostSizes);
    const std::int64_t least = std::min(kSmallestUseful, ceilDivide(own[longer], 4));
    for (std::int64_t length = (own[longer] - 1) / step * step; length >= least; length -= step) {
        ladder.sizes.push_back(ladder.sizeAt(length));
    }
    if (ladder.sizes.empty()) {
        return badInput("the input is no larger than the model's stride");
    }
    return ladder;
}

std::vector<double> widthLadder(double width) {
    constexpr int kParts = 16;
    std::vector<double> widths;
    for (int part = kParts - 1; part > 0; --part) {
        widths.push_back(width * part / kParts);
    }
    return widths;
}

}  // namespace fitscope
