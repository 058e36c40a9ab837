#pragma once

#include "core/analysis/analysis.hpp"

// The input sizes and channel widths that advice tries.
namespace fitscope {

struct SizeLadder {
    Tensor input;
    GridSize stride = {1, 1};
    // Below the input's own, falling. Multiples of the stride, in about the input's proportions.
    std::vector<GridSize> sizes;

    [[nodiscard]] Settings resized(Settings settings, const GridSize& size) const;
    [[nodiscard]] int longerAxis() const {
        return input.extent(kRows) >= input.extent(kColumns) ? kRows : kColumns;
    }
    // With that length on the longer axis. A multiple of the stride gives one on both.
    [[nodiscard]] GridSize sizeAt(std::int64_t length) const;
    // "160×160", or "512" for an input with one axis.
    [[nodiscard]] std::string text(const GridSize& size) const;
};

[[nodiscard]] Result<SizeLadder> sizeLadderOf(const Network& network);

// Sixteenths of `width`, falling.
[[nodiscard]] std::vector<double> widthLadder(double width);

}  // namespace fitscope
