#include "core/advice/diagnosis/diagnosis.hpp"

#include <gmock/gmock.h>

#include "core/base/json.hpp"
#include "core/base/text.hpp"
#include "core/boards/boards.hpp"
#include "tests/support/analyses.hpp"
#include "tests/support/places.hpp"

namespace fitscope::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

Diagnosis diagnosed(const std::string& log) {
    return diagnose(log, nullptr, {}).value();
}

std::vector<Bytes> sizesIn(const Diagnosis& diagnosis) {
    std::vector<Bytes> sizes(diagnosis.figures.size());
    std::ranges::transform(diagnosis.figures, sizes.begin(), &LogFigure::bytes);
    return sizes;
}

std::vector<std::string> kindsIn(const Diagnosis& diagnosis) {
    std::vector<std::string> kinds(diagnosis.explanations.size());
    std::ranges::transform(diagnosis.explanations, kinds.begin(), &Explanation::kind);
    return kinds;
}

std::string answerTo(const Diagnosis& diagnosis, const std::string& kind) {
    const auto found = std::ranges::find(diagnosis.explanations, kind, &Explanation::kind);
    return found == diagnosis.explanations.end() ? "" : found->text;
}

struct KnownLog {
    std::string tool;
    std::string text;
    std::vector<Bytes> sizes;
};

std::vector<KnownLog> knownLogs() {
    return {
        {"st-neural-art",
         "Configuration 1: alt-scheduler(true):\ntotal bytes left unallocated=1730560",
         {1730560}},
        {"st-neural-art",
         "Memory usage information\nTotal: 3.500 MB -- weights: 1.500 MB activations: 2048.000 kB",
         {1536 * kKiB, 2 * kMiB}},
        {"st-edge-ai", "Minimal sizes needed are: {'unlimited memory': 700100}", {700100}},
        {"tflm",
         "Failed to resize buffer. Requested: 81920, available 70000, missing: 11920",
         {81920, 70000, 11920}},
        {"tflm",
         "Arena size is too small for all buffers. Needed 5000 but only 4000 was available.",
         {5000, 4000}},
        {"tflm",
         "Failed to allocate temp memory. Requested: 64, available 16, missing: 48",
         {64, 16, 48}},
        {"tflm", "AllocateTensors() failed", {}},
        {"gnu-ld", "ld: region `RAM_D1' overflowed by 40960 bytes", {40960}},
        {"esp-idf", "Couldn't allocate memory of 307,200 bytes", {307200}},
        {"esp-idf",
         "E (812) dl: Failed to alloc 300.50KB PSRAM, largest available PSRAM block size 128.00KB",
         {307712, 128 * kKiB}},
        {"edge-impulse",
         "Failed to allocate TFLite arena (250000 bytes)\nFailed to run classifier (-6)",
         {250000}},
        {"edge-impulse", "Failed to allocate TFLite arena (error code 1)", {}},
        {"vela",
         "Warning: SRAM target for arena memory area exceeded. Target = 1000 Bytes, Actual = 2500 "
         "Bytes",
         {1000, 2500}},
        {"tigris",
         "│ untileable 1 - blocked by: Gemm │\n│ min SRAM (hard floor) 9.50 KiB │",
         {9728}}};
}

std::string wrapped(const std::string& text, std::size_t width) {
    std::string cut;
    for (const std::string_view line : split(text, '\n')) {
        for (std::size_t at = 0; at < line.size(); at += width) {
            cut.append(line.substr(at, width)).append("\n");
        }
    }
    return cut;
}

std::vector<std::string> asPeoplePasteIt(const std::string& text) {
    const auto eachLine = [&](const std::string& before, const std::string& after) {
        return before + replaceAll(text, "\n", after + "\n" + before) + after + "\n";
    };
    std::vector<std::string> forms = {text,
                                      eachLine("\x1b[0;31m", "\x1b[0m\x1b[K"),
                                      eachLine("[0;31m", "[0m"),
                                      eachLine("14:03:07.120 -> ", ""),
                                      eachLine("2025-03-01T12:00:01.25Z ", "  "),
                                      eachLine("[2025-03-01 12:00:01] ", ""),
                                      eachLine("> ", ""),
                                      replaceAll(replaceAll(text, "'", "’"), "`", "‘"),
                                      replaceAll(text, " ", "\u00a0"),
                                      replaceAll(text, " ", "\n  "),
                                      text + "\n2 errors\n"};
    for (std::size_t indent = 0; indent < 40 && !mentions(text, "│"); ++indent) {
        forms.push_back(wrapped(eachLine(std::string(indent, '.'), ""), 40));
    }
    return forms;
}

TEST(Diagnosis, EachMessageIsReadHoweverItWasPasted) {
    for (const KnownLog& log : knownLogs()) {
        for (const std::string& form : asPeoplePasteIt(log.text)) {
            const Diagnosis diagnosis = diagnosed(form);
            EXPECT_EQ(diagnosis.tool, log.tool) << form;
            EXPECT_EQ(sizesIn(diagnosis), log.sizes) << form;
            EXPECT_FALSE(mentions(diagnosis.explanations.at(0).text, "{")) << form;
        }
    }
}

TEST(Diagnosis, AnUnknownLogIsNotGuessedAt) {
    EXPECT_EQ(diagnosed("make: *** [all] Error 2").tool, "");
    EXPECT_THAT(kindsIn(diagnosed("Budget 5 KiB. Tensor x is not quantized")),
                ElementsAre("not_recognised"));
    EXPECT_EQ(diagnosed("region RAM overflowed by 99999999999999999999999 bytes").tool, "");
    EXPECT_EQ(diagnose(" \n", nullptr, {}).error().cause, "the log is empty");
}

TEST(Diagnosis, AMessageAtTheEndOfOneHugeLineIsFound) {
    EXPECT_THAT(sizesIn(diagnosed(std::string(kMiB, '[') + " region RAM overflowed by 8 bytes")),
                ElementsAre(8));
}

TEST(Diagnosis, SeveralFailuresAreExplainedInOrderAndRepeatsOnce) {
    const std::string overflow = "region `FLASH' overflowed by 10 bytes\n";
    const Diagnosis diagnosis = diagnosed(overflow + overflow +
                                          "region `RAM' overflowed by 10 bytes\n"
                                          "Failed to resize buffer. Requested: 9, available 5, "
                                          "missing: 4\nAllocateTensors() failed\n");
    EXPECT_EQ(diagnosis.tool, "gnu-ld");
    EXPECT_THAT(kindsIn(diagnosis),
                ElementsAre("region_overflow", "region_overflow", "arena_too_small", "no_model"));
    EXPECT_EQ(diagnosis.figures.at(1).label, "Overflow of RAM");
    EXPECT_THAT(answerTo(diagnosis, "arena_too_small"), HasSubstr("at least 4 bytes"));
}

TEST(Diagnosis, AMalformedMpoolIsNotBlamedOnTheModel) {
    EXPECT_THAT(kindsIn(diagnosed(
                    "Error: memory pool JSON ERROR:\nOauto did not find valid compile options")),
                ElementsAre("mpool_syntax", "no_model"));
}

Diagnosis unetLogBeside(const std::string& sample) {
    return diagnose(readBytes(projectFile("docs/unet-build.log")), &sampleAnalyzer(sample),
                    {.target = targetOf(findBoard("stm32n6570-dk").value())})
        .value();
}

TEST(Diagnosis, TheSevenQuestionsAreAnsweredFromTheModel) {
    const Diagnosis diagnosis = unetLogBeside("unet320_int8");
    EXPECT_THAT(kindsIn(diagnosis),
                ElementsAre("oauto", "operators", "activations", "conv_transpose", "unallocated",
                            "failing_layer", "changes"));
    // The skips hold 64x320x320 bytes, and half as much at each of three further levels.
    EXPECT_THAT(answerTo(diagnosis, "activations"),
                AllOf(HasSubstr("Yes."), HasSubstr("/Concat_3"), HasSubstr("25.00 MiB"),
                      HasSubstr("11.72 MiB")));
    EXPECT_THAT(answerTo(diagnosis, "conv_transpose"), HasSubstr("31.25 MiB"));  // 2 x 12.5 + 6.25
    EXPECT_THAT(answerTo(diagnosis, "unallocated"), HasSubstr("2.36 times"));
}

TEST(Diagnosis, AnotherModelGetsOtherAnswers) {
    const Diagnosis diagnosis = unetLogBeside("mobilenetv2_int8");
    EXPECT_THAT(answerTo(diagnosis, "oauto"), HasSubstr("check that the log is of this model"));
    EXPECT_THAT(answerTo(diagnosis, "conv_transpose"), HasSubstr("has no ConvTranspose"));
    EXPECT_FALSE(mentions(answerTo(diagnosis, "changes"), "skip"));
}

TEST(Diagnosis, TheModelIsAnalysedUnderTheLogsRuntimeAndBudget) {
    const Diagnosis diagnosis = diagnose(
                                    "Budget 8.00 KiB\nScheduled peak 9.38 KiB\nFAIL - minimum "
                                    "execution unit exceeds budget",
                                    &sampleAnalyzer("mobilenetv2_int8"), {})
                                    .value();
    EXPECT_EQ(diagnosis.analysis->settings.target.runtime, "tigris");
    EXPECT_EQ(diagnosis.analysis->verdict, Verdict::DoesNotFit);
    EXPECT_THAT(answerTo(diagnosis, "beside_model"), HasSubstr("9,600 bytes"));
}

TEST(BuildInfo, ViewsAndVirtualPoolsCountOnce) {
    const Diagnosis diagnosis = diagnosed(readBytes(projectFile("tests/data/network_c_info.json")));
    EXPECT_EQ(diagnosis.tool, "st-neural-art");
    EXPECT_THAT(sizesIn(diagnosis), ElementsAre(5120, 700, 4096, 1024, 700, 3072 + 1024));
    ASSERT_EQ(diagnosis.buffers.size(), 4U);
    EXPECT_EQ(diagnosis.buffers[0].name + " " + diagnosis.buffers[0].pool, "conv npuRAM5");
    EXPECT_EQ(diagnosis.buffers[0].life, (OpRange{1, 2}));
    EXPECT_THAT(answerTo(diagnosis, "build_epochs"), HasSubstr("1 of this build's 3 epochs"));
}

TEST(BuildInfo, ItMayBePastedInACodeFence) {
    const std::string text = readBytes(projectFile("tests/data/network_c_info.json"));
    EXPECT_EQ(sizesIn(diagnosed("```json\n" + text + "```\n")), sizesIn(diagnosed(text)));
}

TEST(BuildInfo, ABuildOfAnotherModelIsPointedOut) {
    const std::string text = readBytes(projectFile("tests/data/network_c_info.json"));
    EXPECT_THAT(
        answerTo(diagnose(text, &sampleAnalyzer("unet320_int8"), {}).value(), "beside_model"),
        HasSubstr("lies below it"));
}

TEST(BuildInfo, FaultsAreNamed) {
    const std::string text = readBytes(projectFile("tests/data/network_c_info.json"));
    const auto cause = [](const std::string& edited) {
        return diagnose(edited, nullptr, {}).error().cause;
    };
    EXPECT_THAT(cause(text.substr(0, text.size() / 2)), HasSubstr("not valid JSON"));
    EXPECT_THAT(cause(replaceAll(text, "\"mpool_id\": 2", "\"mpool_id\": 9")),
                HasSubstr("\"output\""));
    EXPECT_THAT(cause(replaceAll(text, "1000", "-1")), HasSubstr("size_bytes"));
}

TEST(Diagnosis, RealLogsGiveTheirExpectedFigures) {
    const std::optional<std::string> folder = sharedFile("boards/logs");
    if (!folder) {
        GTEST_SKIP() << "no real logs are beside the checkout";
    }
    const Json logs = parseJson(readBytes(*folder + "/expected.json"));
    for (const auto& [name, expected] : logs.items()) {
        const Diagnosis diagnosis = diagnosed(readTextFile(*folder + "/" + name).value());
        EXPECT_EQ(diagnosis.tool, expected["tool"].get<std::string>()) << name;
        EXPECT_THAT(sizesIn(diagnosis),
                    testing::IsSupersetOf(expected["bytes"].get<std::vector<Bytes>>()))
            << name;
        EXPECT_EQ(diagnosis.figures.empty(), expected["bytes"].empty()) << name;
    }
}

}  // namespace
}  // namespace fitscope::test
