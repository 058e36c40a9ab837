#include <filesystem>

#include <gmock/gmock.h>

#include "core/base/sizes.hpp"
#include "core/base/text.hpp"
#include "tests/cli/cli_run.hpp"
#include "tests/support/tflite_builder.hpp"

namespace fitscope::test {
namespace {

using ::testing::HasSubstr;

const std::string kBorders = projectFile("tests/data/rewrite/borders_int8.tflite");

TEST(Fit, WritesAFileWhoseOwnAnalysisIsWhatItPromised) {
    const ScratchFolder folder;
    const Words target = {"--kernels", "cmsis-dsp", "-m", "48K+0", "--json"};
    const CliRun run = cli(followedBy({"fit", kBorders, "-o", folder.path("f.tflite")}, target));
    ASSERT_EQ(run.code, 0) << run.err;
    const Json fit = run.json();
    EXPECT_EQ(fit["before"]["verdict"], "does_not_fit");
    EXPECT_EQ(fit["after"]["verdict"], "fits_fast");
    EXPECT_THAT(fit["checked"].dump(),
                ::testing::AllOf(HasSubstr("memory plan"), HasSubstr("same bytes")));
    EXPECT_THAT(fit["resolver"].dump(), HasSubstr("resolver.AddSlice();"));
    const Json file =
        cli(followedBy({"analyze", folder.path("f.tflite"), "--runtime", "tflm"}, target)).json();
    const Json preview = cli(followedBy({"analyze", kBorders, "--rewrite"}, target)).json();
    EXPECT_EQ(file["memory"], fit["after"]["memory"]);
    EXPECT_EQ(preview["memory"]["fast_bytes"], file["memory"]["fast_bytes"]);
    EXPECT_EQ(preview["flash"]["plan_bytes"], std::filesystem::file_size(folder.path("f.tflite")));
}

TEST(Fit, WritesNothingUnlessItFitsAndNeverOverItsInput) {
    const ScratchFolder folder;
    const std::string model = folder.write("m.tflite", readBytes(kBorders));
    const std::string out = folder.path("f.tflite");
    std::filesystem::create_symlink(model, folder.path("link.tflite"));
    EXPECT_EQ(cli({"fit", model, "-m", "8K+0", "-o", out}).code, 1);
    expectRefusal({"fit", model}, "-o FILE");
    expectRefusal({"fit", model, "-o", model}, "never overwritten");
    expectRefusal({"fit", model, "-o", folder.path("link.tflite")}, "never overwritten");
    expectRefusal({"fit", model, "-o", folder.path("f.onnx")}, "name it .tflite");
    expectRefusal({"fit", model, "-o", out, "--as-int8"}, "cannot be written");
    expectRefusal({"fit", model, "-o", out, "--width", "0.5"}, "retraining");
    EXPECT_FALSE(std::filesystem::exists(out));
    EXPECT_EQ(readBytes(model), readBytes(kBorders));
}

TEST(Fit, WritesACropWithItsOrigins) {
    const ScratchFolder folder;
    const Json fit = cli({"fit", projectFile("resources/samples/unet_small_int8.onnx"), "--crop",
                          "24x32", "-o", folder.path("c.onnx"), "--json"})
                         .json();
    EXPECT_EQ(fit["crops"]["rows"], Json({0, 16}));
    EXPECT_EQ(fit["crops"]["columns"], Json({0, 16}));
    EXPECT_EQ(
        cli({"analyze", folder.path("c.onnx"), "--json"}).json()["model"]["inputs"][0]["shape"],
        Json({1, 3, 24, 32}));
}

TEST(Compile, HandsATfLiteToTflmAsAnArrayWithItsArenaAndResolver) {
    const ScratchFolder folder;
    const Words line = {"compile", kBorders,           "--runtime", "tflm",
                        "-o",      folder.path("out"), "--name",    "edges"};
    const Json answer = cli(followedBy(line, {"--json"})).json();
    const std::string header = readBytes(folder.path("out/edges_tflite.h"));
    EXPECT_THAT(header, HasSubstr(fmt::format(
                            "kTensorArenaSize = {} * 1024;",
                            answer["memory"]["suggested_arena_bytes"].get<int>() / 1024)));
    EXPECT_THAT(header, HasSubstr(fmt::format("MicroMutableOpResolver<{}>",
                                              answer["resolver"].size() - 1)));
    EXPECT_THAT(header, HasSubstr("resolver.AddDepthwiseConv2D()"));
    const std::string source = readBytes(folder.path("out/edges_tflite.cc"));
    EXPECT_THAT(source, HasSubstr("alignas(16)"));
    std::string bytes;
    for (const std::string_view number :
         split(std::string_view(source).substr(source.find('{') + 1), ',')) {
        if (const std::optional<std::int64_t> byte = parseInteger(trimmed(number))) {
            bytes += static_cast<char>(*byte);
        }
    }
    EXPECT_EQ(bytes, readBytes(kBorders));
    EXPECT_EQ(cli(followedBy(line, {"--rewrite"})).code, 0);
    EXPECT_THAT(readBytes(folder.path("out/edges_tflite.h")), HasSubstr("AddSlice"));
}

TEST(Compile, ACustomOperatorsNameStaysAComment) {
    TfLiteBuilder file;
    file.output(file.op("Mine\nevil(); \\", {file.input({"x", {4}})}, {"y", {4}}));
    const ScratchFolder folder;
    EXPECT_EQ(cli({"compile", folder.write("m.tflite", file.bytes()), "--runtime", "tflm", "-o",
                   folder.path("out")})
                  .code,
              0);
    EXPECT_THAT(readBytes(folder.path("out/model_tflite.h")),
                HasSubstr("// Register your own kernel for Mine_evil___ _ with"));
}

}  // namespace
}  // namespace fitscope::test
