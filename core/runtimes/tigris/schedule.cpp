#include "core/runtimes/tigris/schedule.hpp"

#include <algorithm>

#include "core/runtimes/tigris/chains.hpp"

namespace fitscope::tigris {
namespace {

Pass lonePass(const Graph& graph, OpId op, Bytes budget) {
    Pass pass{.stages = {{op, op}}, .bytes = graph.live[op]};
    std::optional<TileChoice> choice = chooseTile(graph, op, budget);
    if (choice && choice->bytes() < pass.bytes) {
        pass.bytes = choice->bytes();
        pass.tiled = std::move(choice);
    }
    return pass;
}

}  // namespace

std::vector<Pass> schedule(const Graph& graph, Bytes budget) {
    std::vector<Pass> passes;
    for (const OpId op : graph.network.ops()) {
        if (graph.live[op] > budget) {
            passes.push_back(lonePass(graph, op, budget));
        } else if (op > 0 && graph.live[op - 1] <= budget) {
            passes.back().stages.back().last = op;
            passes.back().bytes = std::max(passes.back().bytes, graph.live[op]);
        } else {
            passes.push_back({.stages = {{op, op}}, .bytes = graph.live[op]});
        }
    }
    return chainStages(graph, std::move(passes), budget);
}

Bytes floorOf(const Graph& graph) {
    Bytes floor = 0;
    for (const OpId op : graph.network.ops()) {
        floor = std::max(floor, lonePass(graph, op, 0).bytes);
    }
    return floor;
}

}  // namespace fitscope::tigris
