#pragma once

#include <vector>

#include "core/graph/model.hpp"
#include "core/graph/network.hpp"

namespace fitscope {

// Vela's scratch tensors span its whole arena, and the file's offline plan lays every other tensor
// over them. This cuts them down to what the others leave, so that an operator's tensors add up to
// the plan's extent. `scratch` lists the tensors that have neither data nor a maker.
void shrinkScratchToOfflinePlan(const Model& model, const std::vector<TensorId>& scratch,
                                Network& network);

}  // namespace fitscope
