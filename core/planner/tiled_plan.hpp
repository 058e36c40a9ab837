#pragma once

#include "core/plan/moves.hpp"
#include "core/planner/planning_graph.hpp"

namespace fitscope {

// The decisions behind a tiled plan.
struct Schedule {
    struct Part {
        OpRange ops;
        Tiling tiling;
    };
    std::vector<Part> parts;
    ByTensor<bool> resident;  // By tensor: whether its home is fast, if it crosses a cut.
};

// The stages and buffers that follow from a schedule. The buffers have no offsets yet.
[[nodiscard]] Plan planOf(const PlanningGraph& graph, const Schedule& schedule);

// What a runtime does to run a tiled or an arena plan. The network and the plan must outlive it.
[[nodiscard]] MoveSource movesOf(const Network& network, const Plan& plan);

}  // namespace fitscope
