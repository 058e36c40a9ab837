#include "core/base/sizes.hpp"
#include "core/planner/arena_plan.hpp"
#include "core/runtimes/own/own.hpp"
#include "core/runtimes/own/own_plans.hpp"
#include "core/runtimes/single_block.hpp"

namespace fitscope {
namespace {

class PreparedArena final : public OwnPlans {
public:
    PreparedArena(const Subject& subject, const std::stop_token& stop)
        : OwnPlans(subject, stop), arena_(planArena(network(), stop)) {
        addState(network(), arena_.plan);
        arena_.lowerBound += network().stateBytes();
    }

    [[nodiscard]] Outcome plan(const Target& target) const override {
        Outcome outcome = judgeSingleBlock(arena_.plan, target.usable(), reserve());
        outcome.memory.own = {packingBound(arena_.lowerBound)};
        const Bytes gap = arena_.plan.fastBytes - arena_.lowerBound;
        outcome.findings.push_back(
            {FindingKind::Packing,
             gap == 0 ? fmt::format("The arena of {} is at its lower bound: no packing of these "
                                    "tensors needs less.",
                                    formatSize(arena_.plan.fastBytes))
                      : fmt::format("The arena is {} ({}) above its lower bound of {}.",
                                    formatSize(gap), formatShare(ratioOf(gap, arena_.lowerBound)),
                                    formatSize(arena_.lowerBound))});
        noteSharedConcats(arena_.sharedConcats, outcome);
        addWeights(outcome, target.usable());
        return outcome;
    }

private:
    ArenaPlan arena_;
};

}  // namespace

Runtime arenaRuntime() {
    return {
        .name = "arena",
        .wording = {.title = "Whole-tensor arena",
                    .summary =
                        "Whole tensors in one tightly packed arena, with in-place operators.",
                    .assumptions =
                        {"Operators run in file order on whole tensors, and weights are read in "
                         "place from flash.",
                         "Views share their input's storage, and pointwise operators overwrite an "
                         "input that dies there.",
                         "The figures are those of fitscope's own C runtime. Its stack, under 1 "
                         "KiB, and its code are not counted."}},
        .options = {option::kLz4},
        .prefersResize = false,
        .prepare = [](const Subject& subject, const std::stop_token& stop)
            -> std::unique_ptr<Prepared> { return std::make_unique<PreparedArena>(subject, stop); },
    };
}

}  // namespace fitscope
