#include "core/planner/arena_plan.hpp"

#include <gtest/gtest.h>

#include "tests/support/network_builder.hpp"
#include "tests/support/plans.hpp"

namespace fitscope::test {
namespace {

ArenaPlan checkedArena(const Network& network) {
    ArenaPlan arena = planArena(network);
    EXPECT_EQ(faultIn(PlanningGraph(network), arena.plan), "");
    return arena;
}

TEST(Arena, APointwiseOperatorOverwritesAnInputThatDies) {
    NetworkBuilder net;
    EXPECT_EQ(checkedArena(net.build({net.relu(net.relu(net.input(4, 8, 8)))})).plan.fastBytes,
              256);
}

TEST(Arena, AnInputThatIsNeededLaterIsKept) {
    NetworkBuilder net;
    const TensorId x = net.input(4, 8, 8);
    EXPECT_EQ(checkedArena(net.build({net.add(net.relu(x), x)})).plan.fastBytes, 2 * 256);
}

TEST(Arena, AViewTakesNoMemory) {
    NetworkBuilder net;
    EXPECT_EQ(
        checkedArena(net.build({net.dense(net.flatten(net.input(4, 8, 8)), 16)})).plan.fastBytes,
        256 + 16);
}

TEST(Arena, TheInputsOfAConcatOfRowsAreMadeInItsOutput) {
    NetworkBuilder net;
    const TensorId skip = net.conv(net.input(1, 8, 8), 8);
    const ArenaPlan arena = checkedArena(net.build({net.stack(skip, net.conv(skip, 8))}));
    EXPECT_EQ(arena.plan.fastBytes, 2 * 512);  // The input lies where the second half will.
    EXPECT_EQ(arena.sharedConcats, std::vector{OpId(2)});
}

TEST(Arena, AnInputThatAppearsTwiceIsCopied) {
    NetworkBuilder net;
    const TensorId x = net.input(4, 8, 8);
    EXPECT_EQ(checkedArena(net.build({net.concat({x, x})})).plan.fastBytes, 3 * 256);
}

TEST(Arena, RandomNetworksReplayAndNeverBeatTheBound) {
    std::mt19937 random(7);
    for (int round = 0; round < 400; ++round) {
        const ArenaPlan arena = checkedArena(randomNetwork(random, 14));
        ASSERT_GE(arena.plan.fastBytes, arena.lowerBound) << "round " << round;
    }
}

}  // namespace
}  // namespace fitscope::test
