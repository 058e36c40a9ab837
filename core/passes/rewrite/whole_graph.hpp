#pragma once

#include "core/passes/rewrite/source.hpp"

// Rewrites that come before any cutting.
namespace fitscope::rewrite {

// In TFLite, turns a PAD and a VALID convolution into one with SAME, where that is the same.
// Returns how many PADs went.
int foldPads(const Source& source, Draft& draft);

// Makes the tensor that waits most again just before its last reader, from a much smaller
// ancestor, which then waits in its place. Returns that tensor, if there is any.
//
//   x -> A -> B -> ... -> Concat(B, ...)    becomes    x -> A -> B -> ...; x -> A -> B -> Concat
[[nodiscard]] std::optional<TensorId> recomputeSkip(const Source& source, Draft& draft);

}  // namespace fitscope::rewrite
