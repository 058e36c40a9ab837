#include "core/analysis/timing.hpp"

#include <gmock/gmock.h>

#include "core/boards/boards.hpp"
#include "tests/support/analyses.hpp"
#include "tests/support/places.hpp"

namespace fitscope::test {
namespace {

using ::testing::HasSubstr;

Settings roomyOn(const std::string& board) {
    Settings settings{targetOf(findBoard(board).value())};
    settings.target.budgets = {.fast = kGiB};
    return settings;
}

TEST(Timing, PublishedTimesLieWithinTheRange) {
    struct Published {
        const char* model;
        const char* core;
        double clockMhz;
        double milliseconds;
    };
    // From MLPerf Tiny's results, and tigris-bench.
    for (const Published& row : {Published{"mlperf_vww_int8", "cortex-m4", 120, 301.2},
                                 {"mlperf_resnet8_int8", "cortex-m33", 200, 246.2},
                                 {"mlperf_kws_int8", "cortex-m7", 480, 12.8}}) {
        const std::optional<std::string> path =
            sharedModel(fmt::format("public/{}.tflite", row.model));
        if (!path) {
            GTEST_SKIP() << "the shared models are absent";
        }
        Settings settings = roomyOn("nucleo-f401re");
        settings.target.board.value().core = row.core;
        settings.target.board.value().clockMhz = row.clockMhz;
        const TimeEstimate estimate =
            timingOf(*analyzed(*Analyzer::open(*path).value(), settings)).estimates.at(0);
        EXPECT_LT(estimate.low(), row.milliseconds);
        EXPECT_GT(estimate.high(), row.milliseconds);
    }
}

TEST(Timing, ElsewhereThereIsNoEstimateAndAReason) {
    const auto why = [](const char* sample, const Settings& settings) {
        return timingOf(*analyzed(sampleAnalyzer(sample), settings)).whyNone;
    };
    EXPECT_EQ(why("mobilenetv2_int8", roomyOn("teensy-4.1")), "");
    EXPECT_THAT(why("mobilenetv2_f32", roomyOn("teensy-4.1")), HasSubstr("int8"));
    EXPECT_THAT(why("unet320_int8", roomyOn("teensy-4.1")), HasSubstr("upsamples"));
    EXPECT_THAT(why("mobilenetv2_int8", roomyOn("esp32-cam")), HasSubstr("Cortex-M4"));
    EXPECT_THAT(why("mobilenetv2_int8", roomyOn("stm32n6570-dk")), HasSubstr("NPU"));
    EXPECT_THAT(why("mobilenetv2_int8", {}), HasSubstr("no board"));
}

TEST(Timing, OneMeasurementScalesABoardAndIsKeptInItsFile) {
    Settings settings = roomyOn("rpi-pico");
    settings.target.runtime = "tiled";
    const Analyzer& analyzer = sampleAnalyzer("mobilenetv2_int8");
    const AnalysisPtr untimed = analyzed(analyzer, settings);
    MeasuredTime measured = timingOf(*untimed).work;
    measured.milliseconds = 800;
    settings.target.board.value().measured = measured;
    const ScratchFolder folder;
    ASSERT_TRUE(writeBoardFile(folder.path("b.json"), settings.target.board.value()));
    EXPECT_EQ(readBoardFile(folder.path("b.json")).value().measured, measured);
    EXPECT_EQ(timingOf(*analyzed(analyzer, settings)).estimates.at(0).range(), "400–1600 ms");
    EXPECT_EQ(analyzed(analyzer, settings)->verdict, untimed->verdict);

    settings.target.budgets = {.fast = untimed->memory.noPoolFloor, .slow = 0};
    const Timing tight = timingOf(*analyzed(analyzer, settings));
    EXPECT_GT(tight.relativeCompute, 1);
    EXPECT_NEAR(tight.estimates.at(0).milliseconds, 800 * tight.relativeCompute.value(), 1e-6);
    settings.target.runtime = "tflm";
    settings.target.budgets.fast = kGiB;
    EXPECT_TRUE(timingOf(*analyzed(analyzer, settings)).estimates.empty());
}

}  // namespace
}  // namespace fitscope::test
