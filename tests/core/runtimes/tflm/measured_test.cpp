#include <filesystem>

#include <gmock/gmock.h>

#include "core/base/files.hpp"
#include "core/base/json.hpp"
#include "core/runtimes/tflm/demand.hpp"
#include "core/runtimes/tflm/greedy.hpp"
#include "tests/support/analyses.hpp"
#include "tests/support/places.hpp"

// Against real TFLM builds for 32-bit targets. docs/runtimes.md says how they were measured.
namespace fitscope::test {
namespace {

void expectArena(const Analysis& analysis, const Json& real) {
    const bool refused =
        std::ranges::count(analysis.failures, FailureKind::Unsupported, &Failure::kind) > 0;
    ASSERT_EQ(refused, real.contains("refused"));
    if (refused) {
        return;
    }
    const auto least = real["least_arena"].get<Bytes>();
    const MemoryFigures& memory = analysis.memory;
    EXPECT_EQ(memory.ownFigure("planned_bytes"), real["planned"].get<Bytes>());
    EXPECT_LE(std::abs(memory.fast.value() - least), std::max<Bytes>(256, least / 100));
    EXPECT_GE(memory.ownFigure("suggested_arena_bytes"), least);
    EXPECT_LE(memory.ownFigure("suggested_arena_bytes"), least + (least / 50) + (2 * kKiB));
}

void expectMeasuredArenas(const std::string& listing) {
    const Json truth = Json::parse(readBytes(listing));
    ASSERT_FALSE(truth.empty());
    for (const auto& model : truth.items()) {
        const AnalyzerPtr analyzer =
            Analyzer::open(fromPath(toPath(listing).parent_path() / model.key())).value();
        for (const auto& set : model.value().items()) {
            SCOPED_TRACE(model.key() + " with " + set.key());
            Settings settings = withBudgets({64 * kMiB, 0}, "tflm");
            settings.target.kernels = parseKernelSet(set.key()).value();
            expectArena(*analyzed(*analyzer, settings), set.value());
        }
    }
}

TEST(MeasuredTflm, OurOwnFilesMatch) {
    expectMeasuredArenas(projectFile("tests/data/tflite/measured.json"));
}

TEST(MeasuredTflm, PublicModelsMatch) {
    const std::optional<std::string> listing = sharedFile("tflm/truth.json");
    if (!listing) {
        GTEST_SKIP() << "no measured models are beside the checkout";
    }
    expectMeasuredArenas(*listing);
}

// The fused network stands for a model that is not yet converted.
TEST(MeasuredTflm, AForeseenConversionHasTheKernelsScratchToo) {
    const Json truth = Json::parse(readBytes(projectFile("tests/data/tflite/measured.json")));
    for (const std::string name :
         {"plain_cnn96_int8.tflite", "unet112_tconv_int8.tflite", "dscnn_float_io.tflite"}) {
        const AnalysisPtr analysis = analyzedFile("tflite/" + name, withBudgets({}, "tflm"));
        for (const KernelSet set : kernelSets()) {
            tflm::Demand demand =
                tflm::demandOfConversion(analysis->network(), tflm::tablesOf(set));
            const auto planned = truth[name][std::string(nameOf(set))]["planned"].get<Bytes>();
            EXPECT_LE(std::abs(tflm::placeGreedily(demand.requests).height - planned), planned / 10)
                << name << " with " << nameOf(set);
        }
    }
}

TEST(MeasuredTflm, TheSamePartsAddUpInEveryStage) {
    for (const Bytes budget : {kKiB, kMiB}) {
        Settings settings = withBudgets({budget, 0}, "tflm");
        settings.target.kernels = KernelSet::EspS3;
        const AnalysisPtr analysis = analyzedFile("tflite/plain_cnn96_int8.tflite", settings);
        for (const Stage& stage : analysis->plan.stages) {
            Bytes alive = 0;
            for (const Buffer& buffer : analysis->plan.buffers) {
                alive += buffer.life.meets(stage.ops) ? buffer.bytes : 0;
            }
            const auto [held, working, scratch, records, gaps] = stage.parts();
            EXPECT_EQ(held.bytes + working.bytes + scratch.bytes + records.bytes, alive);
            EXPECT_EQ(alive + gaps.bytes, stage.fastBytes);
            EXPECT_EQ(records.bytes, analysis->memory.untiled.value() -
                                         analysis->memory.ownFigure("planned_bytes").value());
        }
    }
}

}  // namespace
}  // namespace fitscope::test
