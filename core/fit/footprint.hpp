#pragma once

#include "core/passes/rewrite/source.hpp"
#include "core/planner/packing/pieces.hpp"

namespace fitscope::fit {

// The memory that a draft takes over time, as a packing problem.
struct Footprint {
    packing::Items items;                  // Parts that share bytes move as one. Scratch is last.
    rewrite::ByPart<packing::Seat> seats;  // In no item, for a part that is not used.
    std::vector<Bytes> live;               // At each step.
    Bytes peak = 0;
};

// `scratch` is by step. Without `shares`, parts that are alive together have no byte in common.
[[nodiscard]] Footprint footprintOf(const rewrite::Source& source, const rewrite::Draft& draft,
                                    const std::vector<Bytes>& scratch, bool shares);

}  // namespace fitscope::fit
