#pragma once

#include "app/figures/canvas.hpp"
#include "core/analysis/tile_geometry.hpp"

namespace fitscope::ui {

[[nodiscard]] GridSize middleTile(const TileGeometry& tile);

// A stage's input beside its output, with one tile and the window that it reads. `position` counts
// tiles; without one, a tile near the middle is shown. Returns the outline of the output.
// A stage of a rewritten model shows its band, or its group of channels.
QRectF paintTile(Canvas& canvas, const QRectF& area, const Analysis& analysis, int stage,
                 const std::optional<GridSize>& position = {});

}  // namespace fitscope::ui
