#pragma once

#include "core/planner/arena_plan.hpp"
#include "core/runtimes/runtime.hpp"

namespace fitscope {

// For runtimes that keep whole tensors in one block of memory. Judges a plan that lies wholly in
// the fast pool; if it exceeds the fast budget but fits a slow pool that was given, it moves there.
// Sets the verdict, failures, plan, floors and pool figures. `reserve` is fast memory that is taken
// whatever the plan.
[[nodiscard]] Outcome judgeSingleBlock(Plan plan, const Budgets& budgets, Bytes reserve = 0);

// The bytes alive together at the fullest operator.
[[nodiscard]] inline OwnFigure packingBound(Bytes bytes) {
    return {"packing_bound_bytes", "Packing bound", bytes, "which no packing can beat"};
}

// A failure for each stage that has `fits` off.
[[nodiscard]] std::vector<Failure> failuresOf(const Plan& plan, FailureKind kind, Bytes available);

}  // namespace fitscope
