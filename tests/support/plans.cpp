#include "tests/support/plans.hpp"

#include "core/check/checker.hpp"
#include "core/planner/placement.hpp"
#include "tests/support/network_builder.hpp"

namespace fitscope::test {

Network residualExample() {
    NetworkBuilder net;
    const TensorId x = net.input(4, 8, 8);
    return net.build({net.add(net.conv(net.conv(x, 16), 4), x)});
}

Plan placedPlan(const PlanningGraph& graph, const Schedule& schedule) {
    Plan plan = planOf(graph, schedule);
    placeBuffers(plan, Effort::Quick);
    return plan;
}

Plan oneStagePlan(const PlanningGraph& graph, const Tiling& tiling) {
    return placedPlan(
        graph, {{{{0, graph.size() - 1}, tiling}}, ByTensor<bool>(graph.network().tensors.size())});
}

std::string faultIn(const PlanningGraph& graph, const Plan& plan) {
    const auto traces = checkPlan(graph.network(), plan, movesOf);
    return traces ? "" : traces.error().cause;
}

}  // namespace fitscope::test
