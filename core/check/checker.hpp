#pragma once

#include <functional>
#include <stop_token>
#include <vector>

#include "core/base/result.hpp"
#include "core/check/traffic.hpp"
#include "core/plan/plan.hpp"

// The checker trusts the network's operators and shapes, and nothing that a planner worked out. It
// takes a plan as users get it: with state, and in the model's own operator numbers. Each error
// names the first fault.
namespace fitscope {

// Stages cover each operator once. Buffers are aligned, big enough and inside their pool.
[[nodiscard]] Status checkBounds(const Network& network, const Plan& plan);
// The same, and buffers are apart from all that are alive with them, except for safe aliases.
[[nodiscard]] Status checkPlacement(const Network& network, const Plan& plan);
// Each stage's fast, held, scratch and slow bytes follow from the buffers, and its count of tiles
// from its tiling.
[[nodiscard]] Status checkStageFigures(const Network& network, const Plan& plan);
// Views, and buffers that lie in others, find each element where it is stored.
[[nodiscard]] Status checkStorage(const Network& network, const Plan& plan);

// Each operator may be cut as its reach says, going by its own axes.
[[nodiscard]] Status checkReach(const Network& network);

// Gives the moves of a plan in which a stream's source is an operator. Both outlive the result.
using MoveMaker = std::function<MoveSource(const Network& network, const Plan& plan)>;

// All of the above; then it runs the moves on buffers whose cells name the pixel that they hold.
// Each tap must find its pixel in fast memory, each pixel must be computed, and the bytes and MACs
// that are counted must equal each stage's.
[[nodiscard]] Result<std::vector<StageTrace>> checkPlan(const Network& network, const Plan& plan,
                                                        const MoveMaker& movesOf,
                                                        const std::stop_token& stop = {});

}  // namespace fitscope
