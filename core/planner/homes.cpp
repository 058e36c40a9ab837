#include "core/planner/homes.hpp"

#include <set>

namespace fitscope {
namespace {

using SizedTensors = std::set<std::pair<Bytes, TensorId>>;

// Every subset of a few tensors; of more, only the k smallest.
std::vector<Residents> subsetsOf(const SizedTensors& crossing, int freeTensors) {
    const bool few = countOf(crossing) <= freeTensors;
    std::vector<Residents> sets(1);
    for (const auto& [bytes, id] : crossing) {
        if (!few && countOf(sets) > freeTensors + 2) {
            break;
        }
        const std::size_t known = sets.size();
        for (std::size_t at = few ? 0 : known - 1; at < known; ++at) {
            Residents larger = sets[at];
            larger.tensors.push_back(id);
            larger.bytes += aligned(bytes);
            sets.push_back(std::move(larger));
        }
    }
    return sets;
}

bool hasFewEdges(const PlanningGraph& graph, const SearchLimits& limits, std::int64_t most) {
    const auto choices = residentChoices(graph, limits.freeTensors);
    std::int64_t edges = 0;
    for (OpId last; last < graph.size() && edges <= most; ++last) {
        const int earliest =
            graph.earliestStart(last, limits.stageOperators, limits.stageWeightBytes);
        for (int first = earliest; first <= last; ++first) {
            for (const Residents& before : choices[first]) {
                edges += std::ranges::count_if(choices[last + 1], [&](const Residents& after) {
                    return residentBytes(graph, {first, last}, before, after).has_value();
                });
            }
        }
    }
    return edges <= most;
}

// The time to build candidates grows with the rows and columns of every stage that is tried.
bool hasFewLines(const PlanningGraph& graph, const SearchLimits& limits) {
    std::int64_t allowance = 3'000'000 + (std::int64_t{2000} * graph.size());
    for (OpId last; last < graph.size() && allowance >= 0; ++last) {
        for (OpId op = graph.earliestStart(last, limits.stageOperators, limits.stageWeightBytes);
             op <= last; ++op) {
            allowance -= graph.facts(op).loopGrid[kRows] + graph.facts(op).loopGrid[kColumns];
        }
    }
    return allowance >= 0;
}

}  // namespace

std::vector<std::vector<Residents>> residentChoices(const PlanningGraph& graph, int freeTensors) {
    const Lifetimes& lifetimes = graph.lifetimes();
    std::vector<std::vector<Residents>> choices = {{Residents()}};
    SizedTensors crossing;
    for (const OpId index : graph.ops()) {
        for (const TensorId id : graph.op(index).inputs) {
            const TensorId root = graph.tensor(id).root;
            if (lifetimes.dies(root) == index) {
                crossing.erase({graph.tensor(root).bytes, root});
            }
        }
        for (const TensorId id : graph.op(index).outputs) {
            if (lifetimes.stored(id) && lifetimes.dies(id) > index && !graph.tensor(id).pinned) {
                crossing.insert({graph.tensor(id).bytes, id});
            }
        }
        choices.push_back(subsetsOf(crossing, freeTensors));
    }
    return choices;
}

std::optional<Bytes> residentBytes(const PlanningGraph& graph, OpRange ops, const Residents& before,
                                   const Residents& after) {
    Bytes bytes = before.bytes;
    for (const TensorId id : before.tensors) {
        if (graph.lifetimes().dies(id) > ops.last && !contains(after.tensors, id)) {
            return std::nullopt;
        }
    }
    for (const TensorId id : after.tensors) {
        if (graph.lifetimes().born(id) >= ops.first) {
            bytes += aligned(graph.tensor(id).bytes);
        } else if (!contains(before.tensors, id)) {
            return std::nullopt;
        }
    }
    return bytes;
}

SearchLimits chooseLimits(const PlanningGraph& graph, Bytes stageWeightBytes) {
    constexpr int kManyOperators = 1000;
    constexpr std::int64_t kEdgesForASlider = 50'000;
    constexpr std::int64_t kEdgesForMemory = 1'000'000;
    constexpr std::array<std::pair<int, int>, 7> kLadder = {
        {{5, 64}, {4, 64}, {3, 64}, {3, 48}, {2, 48}, {2, 32}, {2, 16}}};
    SearchLimits limits;
    for (const auto& [freeTensors, operators] : kLadder) {
        limits = {freeTensors, operators, stageWeightBytes};
        if (graph.size() < kManyOperators && hasFewEdges(graph, limits, kEdgesForASlider)) {
            break;
        }
    }
    while (limits.stageOperators > 1 &&
           !(hasFewLines(graph, limits) && hasFewEdges(graph, limits, kEdgesForMemory))) {
        limits.stageOperators /= 2;
    }
    return limits;
}

}  // namespace fitscope
