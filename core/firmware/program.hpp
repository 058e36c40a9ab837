#pragma once

#include <memory>
#include <vector>

#include "core/firmware/code.hpp"
#include "core/plan/moves.hpp"
#include "core/plan/plan.hpp"

namespace fitscope::firmware {

// What a task is in the planner's terms.
struct TaskMeaning {
    std::optional<Action> action;  // Empty for an operator's later kernels.
    OpId op;                       // A stream's source counts as an operator.
    TensorId tensor = TensorId::None;
    bool reducesAtOnce = false;
};

// A plan as the tables of the C runtime.
struct Program {
    std::shared_ptr<const Code> code;
    std::int32_t fastBytes = 0;
    std::int32_t slowBytes = 0;
    std::int32_t streamRowBytes = 0;
    std::vector<fs_stage> stages;
    std::vector<fs_task> tasks;
    std::vector<fs_schedule> schedules;
    std::vector<std::uint16_t> ranges;
    std::vector<fs_operand> operands;
    std::vector<fs_end> ends;
    std::vector<TaskMeaning> meanings;  // By task.

    // Its tables and weights on a 32-bit chip, without the runtime's code.
    [[nodiscard]] Bytes flashBytes() const;
};

// The code must be complete, and the plan one of the tiled or the arena runtime, as users get it.
[[nodiscard]] Result<Program> programOf(std::shared_ptr<const Code> code, const Network& network,
                                        const Plan& plan);

}  // namespace fitscope::firmware
