#pragma once

#include "core/analysis/analysis.hpp"
#include "core/report/blocks.hpp"

namespace fitscope {

// Label and value: an operator's window, weights, quantization, work and receptive field.
[[nodiscard]] Table operatorFacts(const Analysis& analysis, OpId op);
// The file's nodes whose work it does, with their attributes.
[[nodiscard]] Blocks nodesTopic(const Analysis& analysis, OpId op);

}  // namespace fitscope
