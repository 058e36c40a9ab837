#include <gtest/gtest.h>

#include "tests/support/analyses.hpp"
#include "tests/support/places.hpp"

// The figures that TiGrIS's guide "When a Model Does Not Fit" prints.
namespace fitscope::test {
namespace {

AnalysisPtr underTigris(const std::string& sample, Bytes fast) {
    return analyzed(sampleAnalyzer(sample), withBudgets({.fast = fast}, "tigris"));
}

TEST(TigrisGuide, MobileNetAt256K) {
    const AnalysisPtr analysis = underTigris("mobilenetv2_f32", 256 * kKiB);
    EXPECT_EQ(analysis->memory.floor, 38'400);
    EXPECT_EQ(analysis->memory.slow, 5'419'008);
    EXPECT_EQ(analysis->memory.traffic, (Traffic{7'555'488, 13'677'440}));
    EXPECT_EQ(analysis->flash.plan, 13'959'680);
    EXPECT_EQ(analysis->flash.int8Estimate, 3'496'256);
}

TEST(TigrisGuide, StagesAndTilesAtEachBudget) {
    struct Row {
        std::string sample;
        Bytes budget;
        std::tuple<int, int, Bytes> stagesTiledAndFast;
    };
    for (const Row& row : std::vector<Row>{{"mobilenetv2_f32", 64 * kKiB, {64, 63, 65'088}},
                                           {"mobilenetv2_f32", 256 * kKiB, {58, 53, 258'048}},
                                           {"mobilenetv2_f32", 512 * kKiB, {43, 38, 516'992}},
                                           {"mobilenetv2_f32", kMiB, {17, 15, 1'032'192}},
                                           {"mobilenetv2_int8", 64 * kKiB, {58, 53, 64'512}}}) {
        const AnalysisPtr analysis = underTigris(row.sample, row.budget);
        EXPECT_EQ(std::tuple(countOf(analysis->plan.stages), analysis->plan.tiledStages(),
                             analysis->memory.fast.value()),
                  row.stagesTiledAndFast);
    }
}

TEST(TigrisGuide, ThreeStagesBreakAt32K) {
    const AnalysisPtr analysis = underTigris("mobilenetv2_f32", 32 * kKiB);
    std::vector<int> stages;
    for (const Failure& failure : analysis->failures) {
        stages.push_back(failure.stage.value());
        EXPECT_EQ(failure.neededBytes, 38'400);
    }
    EXPECT_EQ(stages, (std::vector{51, 55, 59}));
}

TEST(TigrisGuide, Lz4ReservesTheLastLayersWeights) {
    Settings settings = withBudgets({.fast = 256 * kKiB}, "tigris");
    settings.options.lz4 = true;
    const AnalysisPtr analysis = analyzed(sampleAnalyzer("mobilenetv2_f32"), settings);
    EXPECT_EQ(analysis->failures.at(0).neededBytes, 4 * ((1280 * 1000) + 1000));
    EXPECT_EQ(analysis->flash.plan, std::nullopt);  // The sample has no weights to compress.
}

// Not in the guide: its first ConvTranspose is charged 4x4 pixels of 1,024 channels.
TEST(TigrisGuide, TheUNetsFloorFollowsFromTheSameRules) {
    EXPECT_EQ(underTigris("unet320_int8", kMiB)->memory.floor, (16 * 1024) + 512);
}

}  // namespace
}  // namespace fitscope::test
