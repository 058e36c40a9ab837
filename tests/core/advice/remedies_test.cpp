#include "core/advice/remedies.hpp"

#include <gmock/gmock.h>

#include "core/advice/alternatives.hpp"
#include "core/advice/size_map.hpp"
#include "core/base/cancel.hpp"
#include "core/boards/boards.hpp"
#include "tests/support/analyses.hpp"

namespace fitscope::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

const Remedy& ofKind(const std::vector<Remedy>& remedies, RemedyKind kind) {
    return remedies.at(std::ranges::find(remedies, kind, &Remedy::kind) - remedies.begin());
}

Settings onBoard(const std::string& id) {
    return {targetOf(findBoard(id).value())};
}

TEST(Remedies, Int8RescuesMobileNetWhereResolutionDoesNot) {
    const Advice advice =
        advise(sampleAnalyzer("mobilenetv2_f32"), withBudgets({32 * kKiB})).value();
    EXPECT_THAT(advice.remedies.front().arguments, ElementsAre("--as-int8"));
    EXPECT_EQ(advice.remedies.front().result->fits(), true);
    EXPECT_THAT(ofKind(advice.remedies, RemedyKind::Budget).arguments, ElementsAre("-m", "37.5K"));
    EXPECT_THAT(ofKind(advice.unhelpful, RemedyKind::InputSize).text,
                HasSubstr("down to 96×96 leaves the floor at 37.50 KiB"));
    EXPECT_THAT(ofKind(advice.unhelpful, RemedyKind::Xip).text, HasSubstr("leaves the floor"));
    EXPECT_THAT(ofKind(advice.unhelpful, RemedyKind::Crops).text,
                HasSubstr("not fully convolutional"));
    EXPECT_TRUE(std::ranges::is_sorted(advice.remedies, {}, &Remedy::retraining));
}

TEST(Remedies, TheUNetGetsTheLargestInputThatFitsOnChip) {
    const Analyzer& analyzer = sampleAnalyzer("unet320_int8");
    const Advice advice = advise(analyzer, onBoard("nucleo-n657x0-q")).value();
    Settings settings = ofKind(advice.remedies, RemedyKind::InputSize).result->settings;
    // Twice the peak of 256 bytes a pixel must fit 2816 KiB: 64x64 does, and 80x80 does not.
    EXPECT_THAT(settings.inputShapes.at(0).shape, ElementsAre(1, 3, 64, 64));
    EXPECT_EQ(analyzed(analyzer, settings)->verdict, Verdict::FitsFast);
    settings.inputShapes[0].shape = {1, 3, 80, 80};
    EXPECT_NE(analyzed(analyzer, settings)->verdict, Verdict::FitsFast);
    EXPECT_FALSE(ofKind(advice.remedies, RemedyKind::Crops).retraining);
    EXPECT_EQ(advice.best(3).size(), 3U);
}

TEST(Remedies, AreCombinedWhenNoneIsEnoughAlone) {
    const Advice advice =
        advise(sampleAnalyzer("unet320_f32"), withBudgets({kMiB, 0, kMiB})).value();
    const Remedy& combined = ofKind(advice.remedies, RemedyKind::Combination);
    EXPECT_EQ(combined.result->verdict, Verdict::FitsFast);
    EXPECT_TRUE(combined.result->settings.whatIf.asInt8);
    EXPECT_FALSE(changesBetween(*advice.before, *combined.result).empty());
}

TEST(Remedies, NoneAreNeededForAFitOrGivenWithoutABudget) {
    EXPECT_TRUE(
        advise(sampleAnalyzer("unet320_int8"), withBudgets({64 * kMiB})).value().remedies.empty());
    EXPECT_TRUE(advise(sampleAnalyzer("unet320_int8"), {}).value().remedies.empty());
}

TEST(Remedies, StopWhenAsked) {
    std::stop_source source;
    const Progress progress{source.get_token(), [&](int, int) { source.request_stop(); }};
    EXPECT_THROW((void)advise(sampleAnalyzer("unet320_int8"), withBudgets({kKiB}), progress),
                 Cancelled);
}

TEST(SizeMap, ImprovesTowardsSmallAndNarrow) {
    const Analyzer& analyzer = sampleAnalyzer("unet320_int8");
    const SizeMap map = layOutSizeMap(analyzer, onBoard("stm32n6570-dk")).value();
    EXPECT_EQ(map.settingsAt(map.column, map.row), map.settings);
    EXPECT_EQ(planCell(analyzer, map, map.column, map.row).verdict, Verdict::CannotTell);
    EXPECT_EQ(planCell(analyzer, map, 0, 0).verdict, Verdict::FitsFast);
    for (const GridSize& size : map.sizes) {
        EXPECT_EQ(size[kRows] % 16, 0);
    }
}

TEST(Alternatives, AModelThatMissesOnTflmFitsWhenTiled) {
    const std::vector<AnalysisPtr> all =
        underEachRuntime(sampleAnalyzer("mobilenetv2_int8"), withBudgets({480 * kKiB, 0}));
    ASSERT_EQ(all.size(), runtimes().size());
    EXPECT_EQ(all[0]->verdict, Verdict::FitsFast);
    EXPECT_EQ(all[2]->settings.target.runtime, "tflm");
    EXPECT_EQ(all[2]->verdict, Verdict::DoesNotFit);
    EXPECT_EQ(onEachBoard(sampleAnalyzer("mobilenetv2_int8"), {}).size(), builtInBoards().size());
}

}  // namespace
}  // namespace fitscope::test
