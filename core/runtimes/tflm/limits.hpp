#pragma once

#include "core/runtimes/tflm/sets/tables.hpp"

// What TFLM's kernels refuse, in every set. Most of it passes AllocateTensors and fails in Invoke.
namespace fitscope::tflm {

[[nodiscard]] bool hasKernel(std::string_view builtin);

// The types and ranks that the kernel runs with.
[[nodiscard]] std::optional<Objection> checkTypes(const Call& call);
// Its count of inputs, which no choice of a converter's options changes.
[[nodiscard]] std::optional<Objection> checkInputCount(const Call& call);
// What only a converted file shows: constant operands, scales and options.
[[nodiscard]] std::optional<Objection> checkOperands(const Call& call);

}  // namespace fitscope::tflm
