#pragma once

#include "core/runtimes/runtime.hpp"

namespace fitscope {

// Which of the board's pools holds what. Empty without a board.
[[nodiscard]] std::vector<PoolUse> poolUse(const Runtime& runtime, const Target& target,
                                           const Outcome& outcome);

}  // namespace fitscope
