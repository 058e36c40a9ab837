#pragma once

#include "app/figures/scene.hpp"

namespace fitscope::ui {

// Over the graph of a rewritten model: a bracket for each region that is cut up, named after the
// original's operators and divided into its bands. It takes its room off the top of `plot`.
void paintRegionStrip(Canvas& canvas, const Scene& scene, QRectF& plot);

}  // namespace fitscope::ui
