#pragma once

#include "core/base/ranges.hpp"
#include "core/base/result.hpp"
#include "core/graph/network.hpp"

namespace fitscope {

// A multiple of 8 stays one, as in the usual width-scaled networks. Nothing falls to zero.
[[nodiscard]] std::int64_t scaledChannels(std::int64_t channels, double factor);

// Whether an operator chooses its own number of output channels, as a depthwise one does not.
[[nodiscard]] bool choosesChannels(const Network& network, const Operator& op);

// Scales the output channels of the layers in `only`, or of all, and recomputes every shape, weight
// and MAC count behind them. Layers that must agree, as at a residual Add, change together. A layer
// keeps its width if it sets the model's outputs or feeds an operator with fixed sizes; the result
// says why for the second kind, and is empty if there is none.
[[nodiscard]] Result<std::string> scaleWidth(Network& network, double factor,
                                             const std::vector<OpRange>& only);

// Recomputes what lies behind operators whose inputs were exchanged.
[[nodiscard]] Status followEditedOperators(Network& network, const std::vector<OpId>& edited);

}  // namespace fitscope
