#include <gmock/gmock.h>

#include "core/advice/remedies.hpp"
#include "core/boards/boards.hpp"
#include "core/report/sentences.hpp"
#include "core/runtimes/registry.hpp"
#include "tests/support/analyses.hpp"
#include "tests/support/places.hpp"
#include "tests/support/tflite_builder.hpp"

// What a board's kernels, NPU and maker mean for a verdict.
namespace fitscope::test {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;

Settings onBoard(const std::string& id) {
    return {.target = targetOf(findBoard(id).value())};
}

AnalysisPtr liteOn(const std::string& name, const Settings& settings) {
    return analyzedFile("tflite/" + name + ".tflite", settings);
}

// Two runs of the NPU around a Relu, with a tensor that passes the second by. As Vela lays it out,
// everything lies inside two scratch tensors of 4,096 bytes at offset 0.
AnalyzerPtr compiledModel(const ScratchFolder& folder, const std::string& type) {
    TfLiteBuilder file;
    const int x = file.input({"x", {1, 1024}});
    const int scratch = file.tensor({"scratch", {4096}});
    const int fast = file.tensor({"scratch_fast", {4096}});
    const int commands = file.weights({300});
    const int first = file.op(type, {commands, scratch, fast, x}, {"first", {1, 512}});
    const int middle = file.op("RELU", {first}, {"middle", {1, 512}});
    const int second = file.op(type, {commands, scratch, fast, middle}, {"second", {1, 512}});
    file.output(file.op("ADD", {first, second}, {"y", {1, 512}}));
    file.offlinePlan({0, 0, 0, -1, 1024, 0, 512, 0});
    return Analyzer::open(folder.write("m.tflite", file.bytes())).value();
}

TEST(Chips, ACompiledModelNeedsItsOfflinePlanUnderEveryRuntime) {
    const ScratchFolder folder;
    const AnalyzerPtr analyzer = compiledModel(folder, "ethos-u");
    for (const char* runtime : {"tiled", "arena"}) {
        const AnalysisPtr analysis = analyzed(*analyzer, withBudgets({4096}, runtime));
        EXPECT_EQ(analysis->verdict, Verdict::FitsFast);
        EXPECT_EQ(analysis->memory.floor, 4096);
        EXPECT_EQ(analysis->facts->unscheduledBytes, 4096);
        EXPECT_FALSE(analysis->realOffsets);
        EXPECT_THAT(analysis->warnings, Contains(HasSubstr("Ethos-U NPU")));
    }
    // The kernel's two lists of five addresses lie above the plan.
    EXPECT_EQ(analyzed(*analyzer, withBudgets({}, "tflm"))->memory.ownFigure("planned_bytes"),
              4096 + 48 + 32);
}

TEST(Chips, ACompiledModelRunsOnlyBesideItsNpu) {
    const ScratchFolder folder;
    for (const std::string type : {"ethos-u", "NeutronGraph", "edgetpu-custom-op"}) {
        const AnalyzerPtr analyzer = compiledModel(folder, type);
        EXPECT_THAT(headlineOf(*analyzed(*analyzer, onBoard("rpi-pico"))).first,
                    HasSubstr("Will not run: the Raspberry Pi Pico (RP2040) has no "));
        Settings settings = onBoard("alif-e7-devkit");
        EXPECT_EQ(analyzed(*analyzer, settings)->fits(), type == "ethos-u");
        settings.target.board.value().npu.reset();
        EXPECT_EQ(analyzed(*analyzer, settings)->fits(), true);
    }
}

TEST(Chips, NeuralArtIsNoWayOutOnAnotherBoard) {
    Settings settings = onBoard("teensy-4.1");
    settings.target.runtime = "neural-art";
    EXPECT_EQ(headlineOf(*liteOn("plain_cnn96_int8", settings)).brief, "Will not run");
}

TEST(Chips, ABoardsKernelsDecideTheVerdict) {
    EXPECT_EQ(liteOn("plain_cnn96_int8", onBoard("esp32-s3-devkitc-1"))->verdict,
              Verdict::FitsWithSlow);
    EXPECT_EQ(liteOn("unet112_tconv_int8", onBoard("rpi-pico-2"))->verdict, Verdict::FitsFast);
    const AnalyzerPtr analyzer =
        Analyzer::open(projectFile("tests/data/tflite/dscnn_int16x8.tflite")).value();
    const Advice advice = advise(*analyzer, onBoard("teensy-4.1"), {}).value();
    EXPECT_EQ(advice.before->fits(), false);
    EXPECT_EQ(std::ranges::count(advice.remedies, RemedyKind::Kernels, &Remedy::kind), 1);
}

TEST(Chips, AMoveToOurOwnRuntimeSaysWhetherItCompiles) {
    const AnalyzerPtr analyzer =
        Analyzer::open(projectFile("tests/data/tflite/tile-on-data.tflite")).value();
    const Advice advice = advise(*analyzer, onBoard("rpi-pico"), {}).value();
    EXPECT_THAT(std::ranges::find(advice.remedies, RemedyKind::Runtime, &Remedy::kind)->text,
                HasSubstr("cannot be compiled to C: operator 1 (TILE"));
}

TEST(Chips, NotesSayWhatTheVerdictLeavesOut) {
    EXPECT_THAT(headlineOf(*liteOn("conv1d_int8", onBoard("nucleo-f401re"))).notes,
                Contains(HasSubstr("Cube.AI")));
    EXPECT_THAT(headlineOf(*liteOn("conv1d_int8", onBoard("rpi-pico"))).notes,
                ::testing::IsEmpty());
    const AnalysisPtr tiled = liteOn("unet112_tconv_int8", withBudgets({200 * kKiB}));
    EXPECT_EQ(tiled->fits(), true);
    EXPECT_EQ(tiled->usual->memory.untiled,
              liteOn("unet112_tconv_int8", withBudgets({}, "tflm"))->memory.untiled);
    EXPECT_THAT(headlineOf(*tiled).notes,
                Contains(::testing::AllOf(HasSubstr("tflm"), HasSubstr("does not fit"))));
}

TEST(Chips, ABoardFileNamesThemOrLeavesThemOpen) {
    const Board board = readBoardFile(projectFile("tests/data/board_v2.json")).value();
    EXPECT_EQ(targetOf(board).kernels, KernelSet::CmsisMve);
    EXPECT_EQ(board.npu, Npu::EthosU);
    EXPECT_EQ(board.vendorRuntime, "Acme's engine");
    const Board old = readBoardFile(projectFile("tests/data/board_v1.json")).value();
    EXPECT_EQ(old.kernels, KernelSet::Reference);
    EXPECT_EQ(old.npu, std::nullopt);
}

// From public builds of models with these layers.
TEST(Chips, NeuralArtFollowsStsBuilds) {
    const Settings nucleo = onBoard("nucleo-n657x0-q");
    EXPECT_LE(liteOn("conv-then-mean", nucleo)->memory.bounds.value().least, 12'352);
    EXPECT_EQ(liteOn("bilinear-head", nucleo)->memory.bounds.value().peak, 557'056);
    const AnalysisPtr product = liteOn("two-activation-matmul", nucleo);
    EXPECT_THAT(
        std::ranges::find(product->findings, FindingKind::CpuFallback, &Finding::kind)->text,
        HasSubstr("BATCH_MATMUL"));
}

}  // namespace
}  // namespace fitscope::test
