#pragma once

#include "app/figures/scene.hpp"
#include "core/advice/diagnosis/diagnosis.hpp"

namespace fitscope::ui {

// Each buffer of one pool as a box: its life, by its offset and size.
void paintLifetimes(Canvas& canvas, const QRectF& area, const Scene& scene, Memory pool);
// The same for one pool of a real Neural-ART build, whose time counts epochs.
void paintBuildLifetimes(Canvas& canvas, const QRectF& area,
                         const std::vector<BuildBuffer>& buffers, const std::string& pool);

}  // namespace fitscope::ui
