#pragma once

#include "core/graph/network.hpp"

namespace fitscope {

// Updates one operator of `network`, whose inputs may have other channel counts than in `original`:
// its outputs, weights and MACs. A layer's own output channels are scaled by `factor`. An `edited`
// operator is worked out even if its inputs kept their shapes. Returns false, and leaves the
// outputs alone, if the operator cannot take the change.
[[nodiscard]] bool followChannels(const Network& original, Network& network, OpId index,
                                  double factor, bool edited);

}  // namespace fitscope
