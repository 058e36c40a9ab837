#pragma once

#include "core/graph/network.hpp"

namespace fitscope {

// Finds each tensor's rows and columns, and then each operator's reach. Convolutions and pools say
// which axes are spatial, and that spreads through Transposes and pointwise work, so a graph that
// changes layout tiles as well as one that does not.
void assignGrids(Network& network, bool fileOrder = false);

// The second half alone, for a network whose tensors already have their grids.
void assignReach(Network& network);

// Whether it is a Concat along rows or columns that would take too long to plan in tiles.
[[nodiscard]] bool hasTooManyParts(const Network& network, const Operator& op);

}  // namespace fitscope
