#pragma once

#include "app/figures/graph_geometry.hpp"

namespace fitscope::ui {

// Each as thick as its tensor is large, with the names of the model's inputs and outputs. Those of
// the selection are lit.
void paintEdges(Canvas& canvas, const Scene& scene, const OperatorAxis& axis,
                const GraphLayout& layout, const GraphGeometry& geometry);

}  // namespace fitscope::ui
