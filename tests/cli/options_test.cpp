#include <random>

#include "app/options/window_options.hpp"
#include "core/boards/boards.hpp"
#include "core/settings/changes.hpp"
#include "tests/cli/cli_run.hpp"

namespace fitscope::test {
namespace {

Settings settingsFrom(const Words& options) {
    const Result<WindowOptions> parsed = parseWindowOptions(options);
    EXPECT_TRUE(parsed) << parsed.error().message();
    return parsed.value().request.settings();
}

Budgets budgetsFrom(const Words& options) {
    return settingsFrom(options).target.budgets;
}

TEST(Options, MemoryTakesOnePoolOrTwo) {
    EXPECT_EQ(budgetsFrom({"-m", "256 kb"}), (Budgets{256 * kKiB}));
    EXPECT_EQ(budgetsFrom({"-m256K+0"}), (Budgets{256 * kKiB, 0}));
    EXPECT_EQ(budgetsFrom({"-m", "0x400", "--memory=8M"}), (Budgets{kKiB, 8 * kMiB}));
    EXPECT_EQ(budgetsFrom({"-m", "any+1M", "-f", "1M", "-f", "2M"}), (Budgets{{}, kMiB, 2 * kMiB}));
}

TEST(Options, OverrideTheBoardWhereverTheyStand) {
    const Words options = {"-m", "1M", "--runtime", "arena", "--margin", "5%"};
    const Words board = {"--target", "nucleo-f401re", "--target", "STM32N6570-DK"};
    const Target target = settingsFrom(followedBy(options, board)).target;
    EXPECT_EQ(target, settingsFrom(followedBy(board, options)).target);
    EXPECT_EQ(target.budgets, (Budgets{kMiB, 32 * kMiB, 112 * kMiB}));
    EXPECT_EQ(target.runtime, "arena");
    EXPECT_EQ(target.marginPercent, 5);
}

TEST(Options, ALaterOneUndoesAnEarlier) {
    EXPECT_EQ(settingsFrom({"-c", "lz4", "--as-int8", "--crop", "96", "--target", "rpi-pico", "-c",
                            "none", "--as-int8=false", "--crop", "none", "--target", "none"}),
              Settings());
}

TEST(Options, EachInputKeepsItsLastShape) {
    const Settings settings = settingsFrom(
        {"--input-shape", "in:0:1x2", "--input-shape", "b:[3, 4]", "--input-shape", "in:0:5×6"});
    EXPECT_EQ(settings.inputShapes, (std::vector<InputShape>{{"b", {3, 4}}, {"in:0", {5, 6}}}));
}

TEST(Options, BadOnesAreRefusedByName) {
    const std::vector<std::pair<Words, std::string>> cases = {
        {{"-m", "1,024K"}, "ambiguous"},
        {{"-m", "1M+"}, "-m:"},
        {{"-m", "1M+2M+3M"}, "two pools"},
        {{"-m", "1M", "-m", "2M", "-m", "3M"}, "two pools"},
        {{"-m"}, "-m needs a value"},
        {{"-f", "-1"}, "-f:"},
        {{"--margin", "100"}, "--margin"},
        {{"--margin", "-1"}, "--margin"},
        {{"--margin", "nan"}, "--margin"},
        {{"--max-recompute", "1,5"}, "--max-recompute"},
        {{"--runtime", "tvm"}, "--runtime"},
        {{"--objective", "speed"}, "--objective"},
        {{"--target", "stm32n6570dk"}, "stm32n6570-dk"},
        {{"-c", "zip"}, "lz4"},
        {{"--input-shape", "1x0x3"}, "--input-shape"},
        {{"--input-shape", "1x?x3"}, "--input-shape"},
        {{"--input-shape", "ghost:1x3x8x8"}, "ghost"},
        {{"--width", "17"}, "--width"},
        {{"--width-ops", "5-2"}, "--width-ops"},
        {{"--narrow-skips", "2"}, "--narrow-skips"},
        {{"--drop-skips", "1.5"}, "--drop-skips"},
        {{"--crop", "1x2x3"}, "--crop"},
        {{"--xip=maybe"}, "--xip"},
        {{"--plan", "--json"}, "--plan needs a value"},
        {{"--as-int"}, "Did you mean --as-int8"},
        {{"--csv"}, "not an option of fitscope-cli analyze"},
        {{"extra.onnx"}, "too many"},
    };
    for (const auto& [options, mention] : cases) {
        expectRefusal(followedBy({"analyze", sampleModel("unet320_f32")}, options), mention);
    }
}

TEST(Options, ReadBackWhatArgumentsForWrites) {
    const std::vector<Words> choices = {{"--target", "stm32n6570-dk"},
                                        {"-f", "any"},
                                        {"-f", "1001"},
                                        {"--runtime", "tigris"},
                                        {"--margin", "12.5"},
                                        {"--objective", "traffic"},
                                        {"--max-recompute", "0"},
                                        {"--xip"},
                                        {"--stream-input"},
                                        {"-c", "lz4"},
                                        {"--input-shape", "a:0:1x3x9x9"},
                                        {"--as-int8"},
                                        {"--int8-io"},
                                        {"--crop", "8x16"},
                                        {"--width", "0.35", "--width-ops", "0-2,7"},
                                        {"--stride-first"},
                                        {"--drop-skips", "2"},
                                        {"--narrow-skips", "0.25"},
                                        {"--add-skips"},
                                        {"--resize-conv"}};
    const Words memories = {"37.5K", "1M+0", "any+8M", "64K+any"};
    std::mt19937 random(7);
    for (int round = 0; round < 200; ++round) {
        Words options = {"-m", memories[random() % memories.size()]};
        for (const Words& choice : choices) {
            options = random() % 3 == 0 ? followedBy(options, choice) : options;
        }
        const Settings settings = settingsFrom(options);
        ASSERT_EQ(settingsFrom(argumentsFor(settings)), settings)
            << ::testing::PrintToString(options);
    }
}

TEST(WindowOptions, OptionsOverrideAProject) {
    const std::string path = projectFile("tests/data/project_v1.fitscope");
    const WindowOptions options = parseWindowOptions({path, "-m", "1M", "--xip=false"}).value();
    EXPECT_EQ(options.projectPath, path);
    EXPECT_EQ(options.request.settings().target.budgets, (Budgets{kMiB, 8 * kMiB}));
    EXPECT_FALSE(options.request.settings().options.xip);
    EXPECT_TRUE(options.request.settings().options.streamInput);
    EXPECT_THAT(options.notes, ::testing::StartsWith("For the review."));
}

TEST(WindowOptions, ReadTheLogAndCompareWithInt8) {
    const ScratchFolder folder;
    const WindowOptions options =
        parseWindowOptions({"a.onnx", "--compare", "--log", folder.write("log", "a\r\nb"),
                            "--export", "r.PDF", "--paper", "letter"})
            .value();
    EXPECT_EQ(options.log, "a\nb");
    EXPECT_TRUE(options.letterPaper);
    EXPECT_FALSE(options.request.variants.front().settings.whatIf.asInt8);
    EXPECT_TRUE(options.request.variants.back().settings.whatIf.asInt8);
}

TEST(WindowOptions, RefuseWhatCannotBeDone) {
    for (const Words& arguments : std::vector<Words>{{"a.onnx", "--export", "r.docx"},
                                                     {"--export", "r.pdf"},
                                                     {"a.onnx", "p.fitscope"},
                                                     {"a.onnx", "b.onnx", "c.onnx"},
                                                     {"--paper", "a3"},
                                                     {"--log", "absent.log"}}) {
        EXPECT_FALSE(parseWindowOptions(arguments)) << ::testing::PrintToString(arguments);
    }
}

}  // namespace
}  // namespace fitscope::test
