#include "core/advice/comparison.hpp"

#include <gmock/gmock.h>

#include "tests/support/analyses.hpp"
#include "tests/support/network_builder.hpp"

namespace fitscope::test {
namespace {

TEST(Comparison, AFloatModelPairsWithItsQuantizedExport) {
    for (const std::string family : {"mobilenetv2", "unet320"}) {
        const AnalysisPtr a = analyzed(sampleAnalyzer(family + "_f32"), {});
        const AnalysisPtr b = analyzed(sampleAnalyzer(family + "_int8"), {});
        const std::vector<OperatorPair> pairs = pairOperators(a->network(), b->network());
        ASSERT_EQ(countOf(pairs), a->network().size());
        EXPECT_EQ(pairs.back(), (OperatorPair{OpId(countOf(pairs) - 1), OpId(countOf(pairs) - 1)}));
        const std::vector<Difference> rows = differences(*a, *b);
        EXPECT_EQ(std::ranges::find(rows, "Unscheduled peak", &Difference::label)->ratio, "0.25×");
    }
}

TEST(Comparison, AnInsertedOperatorStaysUnpaired) {
    NetworkBuilder plain;
    NetworkBuilder longer;
    const Network a = plain.build({plain.conv(plain.conv(plain.input(3, 8, 8), 8), 4)});
    const Network b = longer.build(
        {longer.conv(longer.conv(longer.conv(longer.input(3, 8, 8), 8), 8, {.kernel = 1}), 4)});
    EXPECT_THAT(pairOperators(a, b), ::testing::ElementsAre(OperatorPair{OpId(0), OpId(0)},
                                                            OperatorPair{std::nullopt, OpId(1)},
                                                            OperatorPair{OpId(1), OpId(2)}));
}

TEST(Comparison, EveryOperatorAppearsOnceInOrder) {
    std::mt19937 random(8);
    for (int round = 0; round < 100; ++round) {
        const Network a = round == 0 ? longNetwork(8000, true) : randomNetwork(random, 12);
        const Network b = round == 0 ? longNetwork(7000, false) : randomNetwork(random, 12);
        std::array<int, 2> next = {0, 0};
        for (const OperatorPair& pair : pairOperators(a, b)) {
            ASSERT_TRUE(!pair.a || *pair.a == next[0]++);
            ASSERT_TRUE(!pair.b || *pair.b == next[1]++);
        }
        EXPECT_EQ(next, (std::array{a.size(), b.size()}));
    }
}

TEST(Int8Estimate, IsWithinTwoPercentOfTheRealExport) {
    for (const std::string family : {"mobilenetv2", "unet320"}) {
        const AnalysisPtr estimate =
            analyzed(sampleAnalyzer(family + "_f32"), {.whatIf = {.asInt8 = true}});
        const AnalysisPtr real = analyzed(sampleAnalyzer(family + "_int8"), {});
        EXPECT_TRUE(estimate->estimate);
        EXPECT_EQ(estimate->facts->unscheduledBytes, real->facts->unscheduledBytes);
        EXPECT_EQ(estimate->memory.floor, real->memory.floor);
        EXPECT_NEAR(ratioOf(estimate->flash.weights, real->flash.weights), 1, 0.02);
        EXPECT_NEAR(ratioOf(estimate->flash.plan.value(), real->flash.plan.value()), 1, 0.02);
    }
}

}  // namespace
}  // namespace fitscope::test
