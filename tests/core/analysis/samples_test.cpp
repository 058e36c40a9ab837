// The bundled models against published figures and sums that can be done by hand.
#include <gmock/gmock.h>

#include "core/analysis/sweep.hpp"
#include "core/analysis/tile_geometry.hpp"
#include "tests/support/analyses.hpp"

namespace fitscope::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

AnalysisPtr mobileNet(const Settings& settings) {
    return analyzed(sampleAnalyzer("mobilenetv2_f32"), settings);
}

TEST(MobileNetV2, HasThePublishedOperatorsPeakAndFloor) {
    for (const auto& [name, element] :
         {std::pair{"mobilenetv2_f32", Bytes{4}}, {"mobilenetv2_int8", Bytes{1}}}) {
        const AnalysisPtr analysis = analyzed(sampleAnalyzer(name), {});
        EXPECT_EQ(analysis->verdict, std::nullopt);
        EXPECT_EQ(analysis->network().size(), 65);
        EXPECT_EQ(analysis->network().parameterCount(), 3'487'816);
        EXPECT_EQ(analysis->network().macs(), 300'774'272);
        EXPECT_EQ(analysis->facts->unscheduledBytes, element * 96 * (112 * 112 + 56 * 56));
        EXPECT_EQ(analysis->memory.floor, element * (3 * 3 * 960 + 960));
    }
}

TEST(MobileNetV2, BreaksAtItsThreeWidestDepthwiseLayers) {
    const AnalysisPtr analysis = mobileNet(withBudgets({32 * kKiB}));
    std::vector<int> broken;
    for (const Failure& failure : analysis->failures) {
        EXPECT_EQ(failure.neededBytes, 38'400);
        broken.push_back(analysis->plan.stages[failure.stage.value()].ops.first);
    }
    EXPECT_THAT(broken, ElementsAre(51, 55, 59));
    EXPECT_EQ(smallestFastBudget(sampleAnalyzer("mobilenetv2_f32"), *analysis), 38'400);
}

TEST(MobileNetV2, TheThreeFailuresAreToldApart) {
    EXPECT_THAT(failureKinds(*mobileNet(withBudgets({4 * kKiB}))), ElementsAre(FailureKind::Fast));
    EXPECT_THAT(failureKinds(*mobileNet(withBudgets({64 * kKiB, 16 * kKiB}))),
                ElementsAre(FailureKind::Slow));
    EXPECT_THAT(failureKinds(*mobileNet(withBudgets({256 * kKiB, {}, 4 * kMiB}))),
                ElementsAre(FailureKind::Flash));
}

TEST(MobileNetV2, NeedsUnderAMebibyteOfPoolAndTrafficAt256K) {
    Settings settings = withBudgets({256 * kKiB});
    settings.options.objective = Objective::Traffic;
    const MemoryFigures memory = mobileNet(settings)->memory;
    EXPECT_LT(memory.slow.value(), kMiB);
    EXPECT_LT(memory.traffic.value().read + memory.traffic.value().written, kMiB);
}

TEST(MobileNetV2, StreamedItFitsBelowMcuNetV2) {
    Settings settings = withBudgets({128 * kKiB, 0});
    EXPECT_EQ(analyzed(sampleAnalyzer("mobilenetv2_int8"), settings)->fits(), false);
    settings.options.streamInput = true;
    const AnalysisPtr analysis = analyzed(sampleAnalyzer("mobilenetv2_int8"), settings);
    EXPECT_EQ(analysis->verdict, Verdict::FitsFast);
    EXPECT_EQ(analysis->plan.stages.back().ops.last, 64);
    EXPECT_EQ(sampleAnalyzer("mobilenetv2_int8")
                  .trace(*analyzed(sampleAnalyzer("mobilenetv2_int8"), settings))
                  .value()
                  .size(),
              analysis->plan.stages.size());
}

TEST(MobileNetV2, AMarginRaisesEveryThreshold) {
    Settings settings = withBudgets({38'400});
    settings.target.marginPercent = 20;
    const AnalysisPtr analysis = mobileNet(settings);
    EXPECT_EQ(analysis->fits(), false);
    EXPECT_EQ(analysis->thresholds.floor, 48'000);
    settings.target.budgets.fast = 48'000;
    EXPECT_EQ(mobileNet(settings)->fits(), true);
}

TEST(MobileNetV2, Lz4ReservesItsLargestBlockAndCannotSizeAbsentWeights) {
    Settings settings = withBudgets({256 * kKiB});
    settings.options.lz4 = true;
    const AnalysisPtr tight = mobileNet(settings);
    EXPECT_THAT(failureKinds(*tight), ElementsAre(FailureKind::Weights));
    EXPECT_EQ(tight->failures[0].neededBytes, 4 * (1280 * 1000 + 1000));

    settings.target.budgets = {tight->memory.floor, {}, 16 * kMiB};
    EXPECT_EQ(mobileNet(settings)->fits(), true);  // Flash holds them even uncompressed.
    settings.target.budgets.flash = 8 * kMiB;
    EXPECT_EQ(mobileNet(settings)->verdict, Verdict::CannotTell);
}

TEST(MobileNetV2, TheSweepCrossesTheFloorOnce) {
    const std::vector<SweepPoint> points = sweep(sampleAnalyzer("mobilenetv2_f32"), {}).value();
    ASSERT_LT(points.front().budget, 38'400);
    EXPECT_EQ(points.back().verdict, Verdict::FitsFast);
    for (const SweepPoint& point : points) {
        EXPECT_EQ(fitsBy(point.verdict), point.budget >= 38'400);
    }
}

TEST(MobileNetV2, NearbyBudgetsEndAtTheFirstMiss) {
    const std::vector<SweepPoint> points =
        nearbyBudgets(sampleAnalyzer("mobilenetv2_f32"), *mobileNet(withBudgets({128 * kKiB})));
    ASSERT_EQ(points.size(), 2U);
    EXPECT_EQ(points[1].budget, 32 * kKiB);
    EXPECT_EQ(points[1].verdict, Verdict::DoesNotFit);
}

TEST(UNet, PeaksAtItsLastConcatAndNamesTheSkip) {
    for (const auto& [name, element] :
         {std::pair{"unet320_f32", Bytes{4}}, {"unet320_int8", Bytes{1}}}) {
        const AnalysisPtr analysis = analyzed(sampleAnalyzer(name), withBudgets({kMiB}));
        EXPECT_EQ(analysis->facts->unscheduledBytes, element * 320 * 320 * (64 + 64 + 128));
        EXPECT_EQ(analysis->network().operators[analysis->facts->peakOperator].name, "/Concat_3");
        EXPECT_EQ(analysis->facts->skips.size(), 4U);
        EXPECT_THAT(findingText(*analysis, FindingKind::ConcatPeak),
                    HasSubstr("made by operator 1,"));
        EXPECT_THAT(findingText(*analysis, FindingKind::ConcatPeak),
                    HasSubstr("held for 26 operators"));
    }
}

TEST(UNet, ItsArenaCopiesTheLastConcat) {
    const AnalysisPtr analysis =
        analyzed(sampleAnalyzer("unet320_int8"), withBudgets({kMiB, 32 * kMiB}, "arena"));
    EXPECT_EQ(analysis->verdict, Verdict::FitsWithSlow);
    EXPECT_EQ(analysis->memory.slow, 320 * 320 * (128 + 64 + 64));
    EXPECT_EQ(analysis->memory.fast, 0);
    EXPECT_EQ(findingText(*analysis, FindingKind::ConcatShared), "");
}

TEST(UNet, ABrokenStageShowsItsSmallestTileWithItsHalo) {
    const AnalysisPtr analysis = analyzed(sampleAnalyzer("unet320_int8"), withBudgets({8 * kKiB}));
    const TileGeometry middle = tileGeometry(*analysis, analysis->worstStage(), {5, 5}).value();
    EXPECT_EQ(middle.made[kRows], (Range{5, 6}));
    EXPECT_EQ(middle.window[kRows], (Range{4, 7}));
    EXPECT_EQ(middle.halo, 1);
    EXPECT_EQ(tileGeometry(*analysis, analysis->worstStage(), {0, 0}).value().window[kColumns],
              (Range{0, 2}));
}

TEST(Analyzer, ANewBudgetReusesWhatWasPrepared) {
    const AnalysisPtr first = mobileNet(withBudgets({kMiB}));

    EXPECT_EQ(mobileNet(withBudgets({kKiB}))->facts, first->facts);
}

}  // namespace
}  // namespace fitscope::test
