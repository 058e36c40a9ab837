#pragma once

#include "app/figures/scene.hpp"

namespace fitscope::ui {

// The operators in running order under their stages, one row a feature-map size.
void paintGraph(Canvas& canvas, const QRectF& area, const Scene& scene);
// The height at which nothing in it is squeezed.
[[nodiscard]] double graphHeight(const GraphLayout& layout, double lineHeight);

}  // namespace fitscope::ui
