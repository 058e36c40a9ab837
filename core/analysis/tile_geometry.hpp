#pragma once

#include "core/analysis/analysis.hpp"

namespace fitscope {

// One tile of a stage: what it makes, and what it reads of the stage's main input.
struct TileGeometry {
    TensorId input = TensorId::None;
    TensorId output = TensorId::None;  // For a reduction, the tensor that it loops over.
    Tiling tiling;
    GridSize tileCounts = {1, 1};  // Rows and columns of tiles.
    std::array<Range, 2> made;     // Rows and columns of the output.
    std::array<Range, 2> window;   // Of the input, clipped at its border.
    std::array<Range, 2> share;    // The part of the window that is no halo.
    std::int64_t halo = 0;         // The widest, around a tile in the middle.
    std::int64_t keptRows = 0;     // Rolling: the rows of the input that its ring holds.
    double recompute = 0;          // As a share of the stage's MACs.
};

// Empty for a stage that runs whole. `position` counts tiles, and is clamped.
[[nodiscard]] std::optional<TileGeometry> tileGeometry(const Analysis& analysis, int stage,
                                                       GridSize position);

// The buffers of one pool that are alive during some operators, largest first.
[[nodiscard]] std::vector<int> buffersAlive(const Plan& plan, OpRange ops, Memory pool);

}  // namespace fitscope
