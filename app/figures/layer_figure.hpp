#pragma once

#include "app/figures/scene.hpp"

namespace fitscope::ui {

// What the bytes in flash go to, against the budget, over the weights of each layer.
void paintFlash(Canvas& canvas, QRectF area, const Scene& scene);
void paintMacs(Canvas& canvas, const QRectF& area, const Scene& scene);

}  // namespace fitscope::ui
