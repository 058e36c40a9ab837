#pragma once

#include "core/runtimes/tflm/calls.hpp"

// What a converter to TFLite would make of a network's operators.
namespace fitscope::tflm {

// Its kernel is empty where none does the operator's work alone.
[[nodiscard]] Call foreseenCall(const Network& network, const Operator& op);
// Whether no set of TFLM's kernels can spell it.
[[nodiscard]] bool isInconvertible(Family family);

}  // namespace fitscope::tflm
