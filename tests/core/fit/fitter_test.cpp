#include <gmock/gmock.h>

#include "core/advice/remedies.hpp"
#include "core/analysis/fitting.hpp"
#include "core/base/json.hpp"
#include "core/run/fitted_file.hpp"
#include "core/runtimes/tflm/sets/tables.hpp"
#include "tests/support/analyses.hpp"
#include "tests/support/places.hpp"
#include "tests/support/random_tflite.hpp"
#include "tests/support/tflite_builder.hpp"

namespace fitscope::test {
namespace {

Settings rewrittenFor(Budgets budgets, KernelSet kernels = KernelSet::CmsisDsp) {
    Settings settings = withBudgets(budgets, "tflm");
    settings.target.kernels = kernels;
    settings.whatIf.rewrite = true;
    return settings;
}

AnalyzerPtr bordersModel() {
    return Analyzer::open(projectFile("tests/data/rewrite/borders_int8.tflite")).value();
}

TEST(Fitter, NeedsNoMoreThanThePrototypeMeasuredInTflm) {
    const std::optional<std::string> folder = sharedFile("rewrite");
    const Json own = {{"borders_int8.tflite", {{"strict", 47840}, {"portable", 43008}}}};
    const Json figures = folder ? Json::parse(readBytes(*folder + "/figures.json")) : own;
    for (const auto& [name, least] : figures.items()) {
        const AnalyzerPtr analyzer =
            Analyzer::open(folder.value_or(projectFile("tests/data/rewrite")) + "/" + name).value();
        for (const Sharing sharing : {Sharing::Portable, Sharing::Strict}) {
            Settings settings = rewrittenFor({});
            settings.options = {.maxRecomputePercent = 15, .sharing = sharing};
            // Our count of an arena may be a word or two off.
            EXPECT_LE(analyzed(*analyzer, settings)->memory.fast,
                      least[std::string(nameOf(sharing))].get<Bytes>() + 32)
                << name << " " << nameOf(sharing);
        }
    }
}

TEST(Fitter, ALargerBudgetGetsAMilderRewriteAndEveryOneFromTheMarkOnFits) {
    const AnalyzerPtr analyzer = bordersModel();
    Settings plain = rewrittenFor({});
    plain.whatIf.rewrite = false;
    const AnalysisPtr before = analyzed(*analyzer, plain);
    const Bytes mark = leastIfRewritten(*analyzer, *before).value();
    EXPECT_EQ(analyzed(*analyzer, rewrittenFor({mark - 1, 0}))->verdict, Verdict::DoesNotFit);
    Bytes used = 0;
    for (Bytes budget = mark; budget < before->memory.fast; budget += 1500) {
        const AnalysisPtr after = analyzed(*analyzer, rewrittenFor({budget, 0}));
        EXPECT_EQ(after->verdict, Verdict::FitsFast);
        EXPECT_GE(after->memory.fast, std::exchange(used, after->memory.fast.value()));
        EXPECT_TRUE(after->memory.fast == mark || budget < mark + 2048 ||
                    after->handOff->arenaBytes <= budget);
    }
    EXPECT_GT(used, mark + 10'000);
    const AnalysisPtr roomy = analyzed(*analyzer, rewrittenFor({before->memory.fast, 0}));
    EXPECT_EQ(roomy->facts->rewriting->content->readAll(), readBytes(analyzer->imported().path));
}

TEST(Fitter, IsNeverWorseAndKeepsWithinItsMacs) {
    const ScratchFolder folder;
    for (unsigned seed = 500; seed < 520; ++seed) {
        const AnalyzerPtr analyzer =
            Analyzer::open(folder.write("m.tflite", randomTfLite(seed, true))).value();
        Settings settings = rewrittenFor({}, kernelSets()[seed % kernelSets().size()]);
        settings.options.maxRecomputePercent = 5.0 * (seed % 3);
        const auto [before, after] = fitAgainstOriginal(*analyzer, settings).value();
        EXPECT_LE(after->memory.fast, before->memory.fast) << seed;
        EXPECT_LE(ratioOf(after->network().macs(), before->network().macs()),
                  1 + (settings.options.maxRecomputePercent / 100))
            << seed;
        EXPECT_EQ(proveRewrite(*after).checked.size(), after->facts->rewriting->plan ? 2U : 1U);
    }
}

TEST(Fitter, MakesNoDepthwiseConvolutionThatOverrunsOnTheS3) {
    TfLiteBuilder file;
    const auto map = [](const char* name, std::int64_t side, std::int64_t channels) {
        return TfLiteTensor{.name = name, .shape = {1, side, side, channels}, .scales = {1}};
    };
    const int wide =
        file.op("CONV_2D", {file.input(map("x", 192, 1)), file.weights({16, 1, 1, 1}), -1},
                map("wide", 192, 16), convOptions(kSamePadding, 1));
    file.output(file.op("DEPTHWISE_CONV_2D", {wide, file.weights({1, 3, 3, 16}), -1},
                        map("y", 96, 16), depthwiseOptions(kSamePadding, 2)));
    const ScratchFolder folder;
    const AnalyzerPtr analyzer = Analyzer::open(folder.write("m.tflite", file.bytes())).value();
    const auto hazardsWith = [&](KernelSet kernels) {
        Settings settings = rewrittenFor({400 * kKiB, 0}, kernels);
        const AnalysisPtr after = analyzed(*analyzer, settings);
        EXPECT_EQ(after->verdict, Verdict::FitsFast);
        const Model& model = after->model();
        return std::ranges::count_if(model.main().nodes, [&](const Node& node) {
            const Shape input = model[node.input(0)].shape.value();
            return node.type == "DEPTHWISE_CONV_2D" && node.text("auto_pad") == "VALID" &&
                   input[3] % 16 == 0 && input[1] % 2 == 1 && elementCount(input) > 40 * kKiB;
        });
    };
    EXPECT_GT(hazardsWith(KernelSet::CmsisDsp), 0);
    EXPECT_EQ(hazardsWith(KernelSet::EspS3), 0);
}

TEST(Fitter, TheUNetMayFitTheDiscoveryKitWithoutRetraining) {
    Settings settings = withBudgets({2816 * kKiB, 32 * kMiB}, "neural-art");
    const Advice advice = advise(sampleAnalyzer("unet320_int8"), settings).value();
    EXPECT_EQ(advice.before->verdict, Verdict::CannotTell);
    const Remedy& first = advice.remedies.at(0);
    EXPECT_THAT(first.arguments, ::testing::ElementsAre("--rewrite"));
    EXPECT_EQ(first.result->verdict, Verdict::FitsWithSlow);
    EXPECT_THAT(first.text, ::testing::HasSubstr("ST's compiler was not run"));
    // The sample holds no weights.
    EXPECT_THAT(proveRewrite(*first.result).unchecked,
                ::testing::Contains(::testing::HasSubstr("were not run")));

    const auto crops = std::ranges::find(advice.remedies, RemedyKind::Crops, &Remedy::kind);
    ASSERT_NE(crops, advice.remedies.end());
    EXPECT_THAT(crops->arguments, ::testing::ElementsAre("--crop", "192x192"));
    EXPECT_EQ(crops->result->facts->crops.value().origins[kRows], Shape({0, 128}));

    settings.target.budgets = {};
    settings.whatIf.rewrite = true;
    EXPECT_LT(analyzed(sampleAnalyzer("unet320_int8"), settings)->memory.bounds.value().peak,
              6 * kMiB);
}

// Measured on an emulated Cortex-M4. Each of its 18 TRANSPOSE_CONVs asks for a scratch of 0 bytes.
TEST(Fitter, ManyBandsNeedWhatTflmTakesToPlanThem) {
    Settings settings = rewrittenFor({});
    settings.whatIf.rewrite = false;
    const Bytes arena = analyzedFile("rewrite/many_bands.tflite", settings)->memory.fast.value();
    EXPECT_LE(std::abs(arena - 21824), 16);
}

TEST(Fitter, BandsShareTheirWeightsInOurOwnRuntimeToo) {
    Settings settings = withBudgets({}, "arena");
    const Bytes before = analyzed(sampleAnalyzer("unet320_int8"), settings)->flash.plan.value();
    settings.whatIf.rewrite = true;
    const AnalysisPtr after = analyzed(sampleAnalyzer("unet320_int8"), settings);
    EXPECT_GT(after->network().size(), 200);
    EXPECT_LT(after->flash.plan, before + (before / 5));
}

TEST(Fitter, RefusesAWhatIfThatHasNoWeights) {
    Settings settings = rewrittenFor({});
    settings.whatIf.width = 0.5;
    EXPECT_THAT(bordersModel()->analyze(settings).error().message(),
                ::testing::HasSubstr("--rewrite cannot apply"));
}

}  // namespace
}  // namespace fitscope::test
