#pragma once

#include "core/graph/network.hpp"

namespace fitscope {

// As a static quantizer would leave it: int8 activations, int8 weights with a scale for each
// channel, and int32 biases. The operators stay as they are. Returns whether anything was float.
bool quantizeToInt8(Network& network);
// Drops each Quantize and Dequantize that this left with nothing to convert.
void removeIdleConversions(Network& network);

// Whether a Quantize follows a float input, or a Dequantize comes before a float output.
[[nodiscard]] bool hasFloatEnds(const Network& network);

}  // namespace fitscope
