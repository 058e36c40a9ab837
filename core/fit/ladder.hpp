#pragma once

#include <stop_token>

#include "core/fit/covers.hpp"
#include "core/plan/options.hpp"

namespace fitscope::fit {

// One way to write a model again.
struct Rung {
    rewrite::Draft draft;
    std::vector<Recipe> recipes = {};     // By the region that a step names.
    rewrite::ByPart<Bytes> offsets = {};  // Empty without an offline plan; else kNone if unused.
    int foldedPads = 0;
    std::vector<TensorId> recomputed = {};
    Bytes need = 0;  // By the search's own count. Only an analysis of the file is ever shown.
    std::int64_t extraMacs = 0;
};

// A larger model is not searched.
inline constexpr int kMostOperators = 5000;

// The model as it is, and then ever more drastic rewrites that each need less than the one before.
[[nodiscard]] std::vector<Rung> searchLadder(const rewrite::Source& source, const Costs& costs,
                                             const PlanOptions& options,
                                             const std::stop_token& stop);

// Gives a rung its need and, if the runtime takes them, its offsets. False if it is barred.
bool settle(const rewrite::Source& source, const Costs& costs, Sharing sharing, Rung& rung,
            packing::Work& work);

}  // namespace fitscope::fit
