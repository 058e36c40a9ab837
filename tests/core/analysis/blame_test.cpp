#include <random>

#include <gmock/gmock.h>

#include "core/advice/remedies.hpp"
#include "core/base/sizes.hpp"
#include "tests/support/analyses.hpp"
#include "tests/support/places.hpp"

// Printed figures hold, and only what is short gets the blame.
namespace fitscope::test {
namespace {

TEST(Blame, APrintedNeedIsEnoughAndPrintedRoomIsThere) {
    std::mt19937_64 random(7);  // NOLINT(cert-msc51-cpp)
    for (int trial = 0; trial < 20'000; ++trial) {
        const auto size = static_cast<Bytes>(random() >> (24 + (trial % 36)));
        ASSERT_GE(parseSize(formatNeed(size)).value(), size);
        ASSERT_LE(parseSize(formatNeed(size)).value(), size + (size / 99));
        ASSERT_LE(parseSize(formatRoom(size)).value(), size);
    }
    EXPECT_EQ(formatNeed(14'745'600), "14.07 MiB");
    EXPECT_EQ(formatNeed(parseSize("14.07M").value()), "14.07 MiB");
    EXPECT_EQ(formatNeed(kMiB - 1), "1.00 MiB");
    EXPECT_EQ(formatRoom(kMiB - 1), "1023.99 KiB");
}

TEST(Blame, OnlyStagesThatCannotFitAreBroken) {
    const AnalysisPtr analysis = analyzedFile("two_heads.onnx", withBudgets({2 * kKiB, kMiB}));
    std::vector<int> broken;
    for (const Stage& stage : analysis->plan.stages) {
        for (const OpId op : stage.ops) {
            broken.insert(broken.end(), stage.fits ? 0 : 1, op);
        }
        EXPECT_LE(stage.fastBytes, analysis->memory.floor);
    }
    EXPECT_EQ(broken, (std::vector{0, 5, 6}));
}

TEST(Blame, OneMoreInputOfAConcatAddsOnlyItsOwnBytes) {
    const auto floorOf = [](const char* name) {
        return analyzedFile(name, {})->memory.floor.value();
    };
    EXPECT_LE(floorOf("rnn65.onnx"), floorOf("rnn64.onnx") + 128);
}

TEST(Blame, ARemedyChangesOnlyWhatIsShort) {
    const AnalyzerPtr analyzer =
        Analyzer::open(projectFile("tests/data/tflite/conv1d_int8.tflite")).value();
    const Advice advice = advise(*analyzer, withBudgets({kMiB, 0, kKiB}, "tflm"), {}).value();
    ASSERT_EQ(std::ranges::count(advice.remedies, RemedyKind::Budget, &Remedy::kind), 1);
    const Budgets& offered = std::ranges::find(advice.remedies, RemedyKind::Budget, &Remedy::kind)
                                 ->result->settings.target.budgets;
    EXPECT_EQ(offered, (Budgets{kMiB, 0, advice.before->flash.plan}));
}

}  // namespace
}  // namespace fitscope::test
