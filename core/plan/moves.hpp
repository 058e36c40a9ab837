#pragma once

#include <functional>

#include "core/plan/plan.hpp"

namespace fitscope {

enum class Action : std::uint8_t {
    Step,    // A new tile or rolling step begins.
    Load,    // From the slow pool into a tile buffer.
    Run,     // One call of a kernel.
    Finish,  // Accumulators become their result.
    Store,   // From a tile buffer into the slow pool.
};

// One thing that a runtime does.
struct Move {
    Action action = Action::Step;
    OpId op;
    TensorId tensor = TensorId::None;
    Range rows = {0, 1};
    Range columns = {0, 1};
};

using MoveSink = std::function<void(const Move&)>;
// Sends the moves of one stage to the sink, in order.
using MoveSource = std::function<void(int stage, const MoveSink&)>;

}  // namespace fitscope
