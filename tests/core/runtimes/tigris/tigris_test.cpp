#include <gmock/gmock.h>

#include "tests/support/network_builder.hpp"
#include "tests/support/outcomes.hpp"
#include "tests/support/plans.hpp"

namespace fitscope::test {
namespace {

Outcome predict(const Network& network, Bytes fast, std::optional<Bytes> slow = {}) {
    return outcomeOf("tigris", network, {.fast = fast, .slow = slow});
}

GridSize tileOf(const Outcome& outcome, int stage = 0) {
    const Tiling tiling = outcome.plan.stages.at(stage).tile.value().tiling;
    return {tiling.height, tiling.width};
}

// 8x8 pixels of 4 bytes in, and of 16 out.
Network oneConvolution() {
    NetworkBuilder net;
    return net.build({net.conv(net.input(4, 8, 8), 16)});
}

TEST(Tigris, OneWholeStageNeedsNoSlowPool) {
    const Outcome outcome = predict(oneConvolution(), 256 + 1024, 0);
    EXPECT_EQ(outcome.verdict, Verdict::FitsFast);
    EXPECT_EQ(outcome.memory.slow, 0);
    EXPECT_EQ(outcome.memory.traffic, Traffic());
}

TEST(Tigris, TakesTheTallestBandAndReadsItsHaloAgain) {
    const Outcome outcome = predict(oneConvolution(), 600);
    EXPECT_EQ(tileOf(outcome), (GridSize{3, 8}));
    EXPECT_EQ(outcome.memory.fast, (5 * 32) + (3 * 128));
    EXPECT_EQ(outcome.memory.slow, 256 + 1024);
    EXPECT_EQ(outcome.memory.traffic, (Traffic{.written = 1024, .read = (4 + 5 + 3) * Bytes{32}}));
}

TEST(Tigris, BelowOneRowTakesTheLowestOfTheLargestTiles) {
    // 1x6, 2x3 and 3x2 each take 96 + 96 bytes.
    EXPECT_EQ(tileOf(predict(oneConvolution(), 200)), (GridSize{1, 6}));
}

TEST(Tigris, NamesTheSmallestFormThatFails) {
    const Outcome outcome = predict(oneConvolution(), 95);
    ASSERT_EQ(outcome.failures.size(), 1U);
    EXPECT_EQ(outcome.failures[0].neededBytes, 64 + 32);  // 3x3x4 and 16, each rounded up to 32.
    EXPECT_EQ(outcome.failures[0].detail, "its smallest 2D tile");
}

TEST(Tigris, AChainEndsBeforeAResidualAdd) {
    const Outcome outcome = predict(residualExample(), 1000);
    ASSERT_EQ(outcome.plan.stages.size(), 3U);
    EXPECT_EQ(outcome.plan.stages[0].chain, (OpRange{0, 1}));
    EXPECT_EQ(outcome.plan.stages[2].chain, std::nullopt);
    EXPECT_EQ(outcome.memory.fast, (7 * 32) + (5 * 128) + (3 * 32));
    EXPECT_EQ(outcome.memory.slow, 3 * 256);  // The tensor inside the chain never gets there.
    EXPECT_EQ(predict(residualExample(), 1000, 767).failures.at(0).kind, FailureKind::Slow);
}

TEST(Tigris, AGlobalPoolFallsBackToGroupsOfChannels) {
    NetworkBuilder net;
    const Network network = net.build({net.globalPool(net.input(64, 7, 7))});
    EXPECT_EQ(predict(network, 1300).memory.fast, 256 + 64 + (2 * 448));
    EXPECT_EQ(predict(network, 96).verdict, Verdict::FitsWithSlow);
    EXPECT_EQ(predict(network, 96).memory.floor, 96);
    EXPECT_EQ(predict(network, 96).memory.traffic.value().read, 64 * 49);
}

TEST(Tigris, ResizeIsSplitByRowsOnly) {
    NetworkBuilder net;
    const Network network = net.build({net.upsample(net.input(8, 8, 8), 2)});
    EXPECT_EQ(predict(network, 100).memory.floor, 64 + 128);
    EXPECT_EQ(predict(network, 100).failures.at(0).detail, "its smallest row tile");
}

TEST(Tigris, RefusesWhatItCannotCompileAtAnyBudget) {
    NetworkBuilder net;
    const TensorId x = net.maxPool(net.input(4, 8, 8), {.dilation = 2});
    const Outcome outcome = predict(net.build({net.relu(x)}), kGiB);
    ASSERT_EQ(outcome.failures.size(), 1U);
    EXPECT_EQ(outcome.failures[0].kind, FailureKind::Unsupported);
    EXPECT_EQ(outcome.failures[0].detail, "dilated MaxPool");
    EXPECT_EQ(outcome.memory.floor, std::nullopt);
}

TEST(Tigris, ShapeArithmeticIsNotRefused) {
    NetworkBuilder net;
    Network network = net.build({net.relu(net.relu(net.input(4, 8, 8)))});
    becomeA(Family::ConstantOfShape, network.operators[1]);
    EXPECT_EQ(predict(network, kMiB).verdict, Verdict::DoesNotFit);
    network.operators[0].role = Role::ShapeOf;
    EXPECT_EQ(predict(network, kMiB).verdict, Verdict::FitsFast);
}

TEST(Tigris, Lz4ReservesTheWeightsAndPlansInTheRest) {
    const auto prepared = preparedFor("tigris", oneConvolution(), {.lz4 = true});
    const Outcome roomy = prepared->plan({.budgets = {.fast = 576 + 600}});
    EXPECT_EQ(roomy.memory.weightReserve, 576);
    EXPECT_EQ(tileOf(roomy), (GridSize{3, 8}));
    EXPECT_EQ(prepared->plan({.budgets = {.fast = 576}}).failures.at(0).kind, FailureKind::Weights);
}

void expectReplayAgrees(const Prepared& prepared, const Target& target) {
    const Outcome outcome = prepared.plan(target);
    const std::vector<StageTrace> trace = prepared.trace(outcome.plan, target, {}).value();
    ASSERT_EQ(trace.size(), outcome.plan.stages.size());
    int next = 0;
    for (int index = 0; index < countOf(trace); ++index) {
        const Stage& stage = outcome.plan.stages[index];
        EXPECT_EQ(stage.ops.first, std::exchange(next, stage.ops.last + 1));
        EXPECT_LE(stage.fastBytes, target.budgets.fast);
        EXPECT_EQ(trace[index].traffic, stage.traffic);
        EXPECT_EQ(trace[index].steps, stage.tile.value_or(Tile()).count);
        EXPECT_EQ(trace[index].weightReadBytes, stage.weightReadBytes);
    }
}

TEST(Tigris, RandomNetworksFitFromTheirFloorAndReplayAsPlanned) {
    std::mt19937 random(7);
    int accepted = 0;
    for (int round = 0; round < 300; ++round) {
        SCOPED_TRACE(round);
        const auto prepared = preparedFor("tigris", randomNetwork(random, 10));
        const MemoryFigures memory = prepared->plan({}).memory;
        if (!memory.floor) {
            continue;
        }
        ++accepted;
        const Outcome below = prepared->plan({.budgets = {.fast = *memory.floor - 1}});
        ASSERT_EQ(below.failures.at(0).neededBytes, memory.floor);
        for (Bytes fast = *memory.floor; fast < 2 * memory.untiled.value(); fast += fast / 3) {
            expectReplayAgrees(*prepared, {.budgets = {.fast = fast}});
        }
    }
    EXPECT_GT(accepted, 100);
}

}  // namespace
}  // namespace fitscope::test
