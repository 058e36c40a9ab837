#pragma once

#include "app/figures/scene.hpp"

namespace fitscope::ui {

// The whole model's profile, with the visible span, the broken stages and the search hits.
void paintMinimap(Canvas& canvas, const QRectF& area, const Scene& scene);

}  // namespace fitscope::ui
