#include "core/check/checker.hpp"

#include <gmock/gmock.h>

#include "core/check/taps.hpp"
#include "core/planner/arena_plan.hpp"
#include "tests/support/network_builder.hpp"
#include "tests/support/plans.hpp"

namespace fitscope::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class Checker : public ::testing::Test {
protected:
    // The ring that holds three rows of the first convolution's result.
    Buffer& ring() { return *std::ranges::find(plan.buffers, 3 * 8 * 16, &Buffer::bytes); }

    // The complaint when the nth move of a kind is sent so many times.
    [[nodiscard]] std::string faultWithMove(Action action, int nth, int times) const {
        const MoveSource honest = movesOf(network, plan);
        const MoveSource changed = [&](int stage, const MoveSink& sink) {
            honest(stage, [&](const Move& move) {
                for (int left = move.action == action && nth-- == 0 ? times : 1; left > 0; --left) {
                    sink(move);
                }
            });
        };
        const auto result = checkPlan(
            network, plan, [&](const Network&, const Plan&) { return MoveSource(changed); });
        return result ? "" : result.error().cause;
    }

    Network network = residualExample();
    PlanningGraph graph{network};
    Plan plan = oneStagePlan(graph, {TileMode::Rolling, 1, 1, 8});
};

TEST_F(Checker, AcceptsASoundPlan) {
    EXPECT_EQ(faultWithMove(Action::Load, 0, 1), "");
}

TEST_F(Checker, RejectsARingOneRowShort) {
    --ring().tile[kRows];
    EXPECT_THAT(faultIn(graph, plan), HasSubstr("is not there"));
}

TEST_F(Checker, RejectsABufferSmallerThanItsTile) {
    ring().bytes -= kBufferAlignment;
    EXPECT_THAT(faultIn(graph, plan), HasSubstr("too short"));
}

TEST_F(Checker, RejectsARingThatDoesNotLastItsStage) {
    ring().life.last = OpId(1);
    EXPECT_THAT(faultIn(graph, plan), HasSubstr("is not there"));
}

TEST_F(Checker, RejectsACutLifetime) {
    ring().life.last = OpId(0);
    EXPECT_THAT(faultIn(graph, plan), HasSubstr("outside its lifetime"));
}

TEST_F(Checker, RejectsAShiftedOffset) {
    ring().offset += ring().offset == 0 ? kBufferAlignment : -kBufferAlignment;
    EXPECT_THAT(faultIn(graph, plan), HasSubstr("overlap"));
    ring().offset += 1;
    EXPECT_THAT(faultIn(graph, plan), HasSubstr("misplaced"));
}

TEST_F(Checker, RejectsADroppedOrRepeatedMove) {
    for (const Action action : {Action::Load, Action::Run, Action::Store}) {
        EXPECT_NE(faultWithMove(action, 2, 0), "");
        EXPECT_NE(faultWithMove(action, 2, 2), "");
    }
}

TEST_F(Checker, RejectsTotalsThatItDoesNotCount) {
    ++plan.stages[0].weightReadBytes;
    EXPECT_THAT(faultIn(graph, plan), HasSubstr("totals differ"));
}

TEST_F(Checker, RejectsStagesThatMissAnOperator) {
    --plan.stages[0].ops.last;
    EXPECT_THAT(checkPlacement(network, plan).error().cause, HasSubstr("cover"));
}

TEST(CheckerAliases, AConvolutionMayNotWorkInPlace) {
    NetworkBuilder net;
    const Network network = net.build({net.conv(net.input(4, 8, 8), 4)});
    Plan plan = planArena(network).plan;
    plan.buffers[0].aliasOf = 1;
    plan.buffers[0].offset = plan.buffers[1].offset;
    EXPECT_THAT(checkPlacement(network, plan).error().cause, HasSubstr("unsafe alias"));
}

TEST(CheckerReach, RefusesToCutAnOperatorThatMixesItsRows) {
    NetworkBuilder net;
    Network network = net.build({net.relu(net.input(4, 8, 8))});
    EXPECT_TRUE(checkReach(network));
    Operator& softmax = network.operators[0];
    softmax.role = Role::AlongAxes;
    softmax.carriedAxes = {0, kNone, 2, 3};
    EXPECT_TRUE(checkReach(network));
    softmax.carriedAxes = {0, 1, kNone, 3};
    EXPECT_THAT(checkReach(network).error().cause, HasSubstr("cannot be cut"));
    softmax.carriedAxes = {0, 1, 3, 2};
    EXPECT_FALSE(checkReach(network));
}

TEST(Taps, FollowTheOperatorsDefinitions) {
    NetworkBuilder net;
    const TensorId x = net.input(1, 9, 9);
    const Network network =
        net.build({net.conv(x, 1, {.kernel = 3, .stride = 2, .dilation = 2}),
                   net.convTranspose(x, 1, {.kernel = 3, .stride = 2}),
                   net.resize(x, {18, 18}, {Coordinates::HalfPixel, Sampling::Linear})});
    const auto tapsOf = [&](int op, std::int64_t row) {
        std::vector<std::int64_t> taps;
        listTaps(network, network.operators[op], 0, kRows, {row, row + 1}, taps);
        return taps;
    };
    EXPECT_THAT(tapsOf(0, 0), ElementsAre(0, 2));  // Row -2 is padding.
    EXPECT_THAT(tapsOf(0, 2), ElementsAre(2, 4, 6));
    EXPECT_THAT(tapsOf(1, 3), ElementsAre(1, 2));
    EXPECT_THAT(tapsOf(1, 4), ElementsAre(2));
    EXPECT_THAT(tapsOf(2, 4), ElementsAre(1, 2));  // At 1.75.
}

}  // namespace
}  // namespace fitscope::test
