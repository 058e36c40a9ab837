#pragma once

#include "core/graph/model.hpp"

// Rewrites edit an inferred model, before fusing, and keep what it computes.
namespace fitscope {

// Leaves it to the application to convert a quantized model's inputs and outputs:
//
//   x(float) -> Quantize -> ... -> Dequantize -> y(float)    becomes    x(int8) -> ... -> y(int8)
//
// The ends keep their names. Returns whether there was any.
bool removeFloatEnds(Model& model);

}  // namespace fitscope
