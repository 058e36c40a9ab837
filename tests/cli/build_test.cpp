#include <cstdlib>
#include <filesystem>

#include <gmock/gmock.h>

#include "core/base/escape.hpp"
#include "core/base/text.hpp"
#include "tests/cli/cli_run.hpp"
#include "tests/support/analyses.hpp"
#include "tests/support/onnx_builder.hpp"
#include "tests/support/places.hpp"
#include "tests/support/runs.hpp"

// The run and compile commands.
namespace fitscope::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

const std::string kDigits = projectFile("resources/samples/digits_int8.tflite");
const std::string kDigit = projectFile("resources/samples/digit.png");
constexpr const char* kStrictC =
    "cc -std=c99 -pedantic -Wall -Wextra -Werror -fsanitize=address,undefined "
    "-fno-sanitize-recover=all ";

bool succeedsIn(const std::string& folder, const std::string& command) {
    return std::system(fmt::format("cd {} && {}", escapeShell(folder), command).c_str()) == 0;
}

TEST(Run, NamesTheDigitAndHowItWasScaled) {
    const ScratchFolder folder;
    const Words line = {"run", kDigits,           "-m",
                        "1K",  "--input",         "serving_default_image:0:" + kDigit,
                        "-o",  folder.path("out")};
    EXPECT_THAT(cli(line).out,
                AllOf(HasSubstr("black is 0 and white is 1"), HasSubstr("as planned")));
    const Json run = cli(followedBy(line, {"--json"})).json()["run"];
    EXPECT_EQ(run["outputs"][0]["top"][0]["index"], 7);
    EXPECT_GT(run["slow_read_bytes"], 0);
    EXPECT_EQ(readNpy(folder.path("out/output0.npy")).value().shape, Shape({1, 10}));
}

TEST(Run, ATraceSaysWhetherTheKernelsRan) {
    EXPECT_THAT(cli({"analyze", kDigits, "-m", "1K", "--trace"}).out, HasSubstr("A real run"));
    EXPECT_THAT(cli({"analyze", sampleModel("mobilenetv2_int8"), "-m", "64K", "--trace"}).out,
                HasSubstr("The replay, in which"));
}

TEST(Compile, RefusesInPlainWordsAndWritesNothing) {
    const ScratchFolder folder;
    const std::vector<std::pair<Words, std::string>> cases = {
        {{sampleModel("unet320_int8")}, "does not hold its weights"},
        {{kDigits, "--width", "0.5"}, "a what-if has no weights"},
        {{kDigits, "-c", "lz4"}, "lz4"},
        {{kDigits, "--runtime", "tigris"}, "choose the tiled runtime"},
        {{kDigits, "--name", "2 words"}, "must be a letter"},
        {{projectFile("tests/data/tflite/tile-on-data.tflite")}, "(TILE "}};
    for (const auto& [words, cause] : cases) {
        const auto reply = cli(followedBy({"compile", "-o", folder.path("out")}, words));
        EXPECT_EQ(reply.code, 2);
        EXPECT_THAT(reply.err, HasSubstr(cause));
    }
    EXPECT_EQ(cli({"compile", kDigits, "-m", "100", "-o", folder.path("out")}).code, 1);
    EXPECT_FALSE(std::filesystem::exists(folder.path("out")));
    EXPECT_THAT(cli({"analyze", cases.back().first[0]}).out,
                HasSubstr("cannot be compiled to C: operator 1 (TILE"));
}

TEST(Compile, ReplacesOnlyItsOwnFiles) {
    const ScratchFolder folder;
    folder.write("model.c", "int mine;");
    EXPECT_THAT(cli({"compile", kDigits, "-o", folder.path()}).err, HasSubstr("will not replace"));
    EXPECT_FALSE(std::filesystem::exists(folder.path("model.h")));
    for (int turn = 0; turn < 2; ++turn) {
        EXPECT_EQ(cli({"compile", kDigits, "-o", folder.path(), "--name", "digits"}).code, 0);
    }
    EXPECT_EQ(readBytes(folder.path("model.c")), "int mine;");
}

TEST(Compile, NoTextOfTheModelBecomesCode) {
    const ScratchFolder folder;
    const std::string name = "*/\n#error @TABLES@ ?\?/\\";
    OnnxBuilder onnx;
    onnx.output(onnx.node("Relu", {onnx.input(name, {1, 4})}, name + "/*"));
    ASSERT_EQ(cli({"compile", folder.write("a*\n#error.onnx", onnx.bytes()), "-o", folder.path(),
                   "--name", "Net_2"})
                  .code,
              0);
    EXPECT_TRUE(
        succeedsIn(folder.path(), std::string(kStrictC) + "-I. -fsyntax-only Net_2.c host/main.c"));
    EXPECT_THAT(readBytes(folder.path("Net_2.h")), HasSubstr("#define NET_2_FAST_BYTES 16\n"));
}

// The host program allocates each pool at exactly its size, so the sanitizers see any stray byte.
TEST(Compile, RandomNetworksRunUnderTheSanitizers) {
    const ScratchFolder folder;
    for (unsigned seed = 100; seed < 106; ++seed) {
        const RandomModel model = randomModel(seed, seed % 3 != 0);
        const AnalyzerPtr analyzer = Analyzer::open(folder.write("m.onnx", model.bytes)).value();
        const std::string wanted = ranOn(*analyzer, *analyzed(*analyzer, {}),
                                         {folder.write("x.npy", npyBytes(model.input))})
                                       .outputs.at(0)
                                       .array.bytes;
        folder.write("input", model.input.bytes);
        for (const Settings& settings : plansToRun(*analyzer)) {
            ASSERT_TRUE(
                writeFirmware(*analyzer, *analyzed(*analyzer, settings), folder.path(), "model"));
            ASSERT_TRUE(succeedsIn(
                folder.path(),
                fmt::format(
                    "(test -f fitscope_ends.o || {0} -c fitscope_*.c) && "
                    "{0} -I. fitscope_*.o model.c host/main.c -lm -o net && ./net <input >output",
                    kStrictC)))
                << seed;
            EXPECT_TRUE(readBytes(folder.path("output")) == wanted) << seed;
        }
    }
}

}  // namespace
}  // namespace fitscope::test
