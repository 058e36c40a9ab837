#pragma once

#include <optional>

#include "core/plan/plan.hpp"

// The planner sees a streamed input as made, row by row, by a first operator that the model lacks.
namespace fitscope {

// The largest input that has rows, if any has.
[[nodiscard]] std::optional<TensorId> streamableInput(const Network& network);
[[nodiscard]] Network withStreamSource(Network network, TensorId input);

// From the planner's operator numbers to the model's own. What belongs to the source alone moves
// into the plan's intake, so that the second function can undo the first.
void hideStreamSource(Plan& plan, TensorId input);
// The stages, tiles and buffers come back; a stage's figures stay as they were shown.
[[nodiscard]] Plan showStreamSource(Plan plan);

}  // namespace fitscope
