// The search against a trial of all cuts, homes and tilings, each costed by replaying its moves.
#include <gtest/gtest.h>

#include "core/planner/path_search.hpp"
#include "tests/support/network_builder.hpp"
#include "tests/support/plans.hpp"

namespace fitscope::test {
namespace {

class BruteForce {
public:
    BruteForce(const PlanningGraph& graph, std::vector<Bytes> budgets)
        : graph_(graph), budgets_(std::move(budgets)), best_(budgets_.size(), kNever) {
        std::vector<TensorId> free;
        for (const TensorId id : graph.network().tensors.ids()) {
            if (graph.lifetimes().stored(id) && !graph.tensor(id).pinned) {
                free.push_back(id);
            }
        }
        for (unsigned cuts = 0; cuts < 1U << (graph.size() - 1); ++cuts) {
            for (unsigned homes = 0; homes < 1U << free.size(); ++homes) {
                Schedule schedule{partsFor(cuts), ByTensor<bool>(graph.network().tensors.size())};
                for (std::size_t at = 0; at < free.size(); ++at) {
                    schedule.resident[free[at]] = ((homes >> at) & 1U) != 0;
                }
                tryAllTilings(schedule);
            }
        }
    }

    static constexpr double kNever = 1e300;
    [[nodiscard]] const std::vector<double>& best() const { return best_; }

private:
    [[nodiscard]] std::vector<Schedule::Part> partsFor(unsigned cuts) const {
        std::vector<Schedule::Part> parts;
        for (int first = 0, last = 0; last < graph_.size(); ++last) {
            if (last == graph_.size() - 1 || ((cuts >> last) & 1U) != 0) {
                parts.push_back({{first, last}, tilingOf(graph_, {{first, last}})});
                if (graph_.earliestStart(OpId(last), graph_.size(), kUnlimited) > first) {
                    return {};
                }
                first = last + 1;
            }
        }
        return parts;
    }

    [[nodiscard]] double costOf(const Plan& plan, int index) const {
        auto cost = static_cast<double>(plan.stages[index].extraMacs);
        movesOf(graph_.network(), plan)(index, [&](const Move& move) {
            if (move.action == Action::Run) {
                cost += kCallCost + static_cast<double>(graph_.facts(move.op).weightBytes);
            } else if (move.action == Action::Load || move.action == Action::Store) {
                cost += kSlowByteCost * static_cast<double>(move.rows.size() * move.columns.size() *
                                                            graph_.tensor(move.tensor).pixelBytes);
            }
        });
        return cost;
    }

    // With cuts and homes fixed, the stages do not affect one another.
    void tryAllTilings(Schedule schedule) {
        std::vector<double> totals(budgets_.size(), schedule.parts.empty() ? kNever : 0);
        for (int index = 0; index < countOf(schedule.parts); ++index) {
            const OpId last = schedule.parts[index].ops.last;
            std::vector<double> least(budgets_.size(), kNever);
            for (const Tiling& tiling :
                 tilingsFor(graph_.facts(last).loopGrid, isTileable(graph_.op(last).reach))) {
                schedule.parts[index].tiling = tiling;
                const Plan plan = planOf(graph_, schedule);
                const double cost = costOf(plan, index);
                for (std::size_t at = 0; at < budgets_.size(); ++at) {
                    least[at] = plan.stages[index].fastBytes <= budgets_[at]
                                    ? std::min(least[at], cost)
                                    : least[at];
                }
            }
            std::ranges::transform(totals, least, totals.begin(), std::plus());
        }
        std::ranges::transform(best_, totals, best_.begin(),
                               [](double a, double b) { return std::min(a, b); });
    }

    const PlanningGraph& graph_;
    std::vector<Bytes> budgets_;
    std::vector<double> best_;
};

TEST(PathSearch, EqualsBruteForceOnSmallNetworks) {
    std::mt19937 random(6);
    for (int compared = 0; compared < 25;) {
        const Network network = randomNetwork(random, 4);
        if (network.size() < 2 || network.size() > 4) {
            continue;
        }
        const PlanningGraph graph(network);
        const Candidates candidates = findCandidates(graph, {.maxRecomputePercent = 1e9}, {});
        const Bytes least = leastFastPeak(candidates.withPool);
        const std::vector<Bytes> budgets = {least - 1, least, 2 * least, 5 * least, 20 * least};
        const BruteForce truth(graph, budgets);
        for (std::size_t at = 0; at < budgets.size(); ++at) {
            const std::optional<Path> path =
                cheapestPath(candidates.withPool, candidates.choices, {budgets[at]});
            EXPECT_EQ(path ? path->cost.cost : BruteForce::kNever, truth.best()[at])
                << "network " << compared;
        }
        ++compared;
    }
}

}  // namespace
}  // namespace fitscope::test
