#pragma once

#include "core/runtimes/neural_art/needs.hpp"
#include "core/runtimes/runtime.hpp"

namespace fitscope::neural_art {

// Where the operators run. These hold for any budget.
[[nodiscard]] std::vector<Finding> mappingFindings(const Network& network);

// The verdict in figures, the tensors too large for the chip, and the weights against flash.
[[nodiscard]] std::vector<Finding> memoryFindings(const Network& network, const Outcome& outcome,
                                                  const Room& room, const Budgets& budgets);

// ST's figures for weights were 0.99 to 1.56 times ours.
[[nodiscard]] constexpr Bytes weightsWithMargin(Bytes weights) {
    return weights + (weights / 5 * 3) + (weights % 5 * 3 / 5);
}

}  // namespace fitscope::neural_art
