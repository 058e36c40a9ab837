#pragma once

#include "app/figures/canvas.hpp"
#include "core/advice/size_map.hpp"

namespace fitscope::ui {

// A size map while it fills in.
struct SizeMapCells {
    SizeMap map;
    std::vector<std::optional<SizeCell>> cells;  // Row by row; empty until planned.

    [[nodiscard]] int columns() const { return countOf(map.inputShapes); }
    [[nodiscard]] int rows() const { return countOf(map.widths); }
    // The variant of a cell, at this fast budget.
    [[nodiscard]] Settings settingsOf(int cell, Bytes fast) const;
    // "input 160×160, width 0.5"
    [[nodiscard]] QString titleOf(int cell) const;
};

// `marked` is a cell to outline, or kNone. Spot i is cell i.
void paintSizeMap(Canvas& canvas, const QRectF& area, const SizeMapCells& sizes, Bytes fast,
                  int marked);

}  // namespace fitscope::ui
