#include <set>

#include <gmock/gmock.h>

#include "core/base/files.hpp"
#include "core/base/json.hpp"
#include "tests/support/analyses.hpp"
#include "tests/support/onnx_builder.hpp"
#include "tests/support/places.hpp"
#include "tests/support/runs.hpp"

// The numbers that a run gives, at every kind of plan.
namespace fitscope::test {
namespace {

// Both listings hold the results of ONNX Runtime, or of TFLite's reference kernels.
void expectRealResults(const std::string& folder, const std::string& sharedFolder) {
    const Json cases = Json::parse(readBytes(folder + "/index.json"))["cases"];
    ASSERT_FALSE(cases.empty());
    for (const auto& entry : cases.items()) {
        const Json& each = entry.value();
        const auto model = each["model"].get<std::string>();
        const AnalyzerPtr analyzer =
            Analyzer::open((model.starts_with("models/") ? sharedFolder : folder) + "/" + model)
                .value();
        std::size_t turn = 0;
        for (const Settings& settings : plansToRun(*analyzer)) {
            SCOPED_TRACE(fmt::format("{}, plan {}", entry.key(), turn));
            const Json& sample = each["samples"][turn++ % each["samples"].size()];
            const AnalysisPtr analysis = analyzed(*analyzer, settings);
            const RunResult result =
                ranOn(*analyzer, *analysis, {folder + "/" + sample["input"].get<std::string>()});
            EXPECT_EQ(result.traffic, analysis->memory.traffic);
            for (std::size_t index = 0; index < sample["outputs"].size(); ++index) {
                const Json& output = each["outputs"][index];
                const Array wanted =
                    readNpy(folder + "/" + sample["outputs"][index].get<std::string>()).value();
                EXPECT_LE(largestDifference(result.outputs.at(index).array, wanted),
                          output.value("steps", 1) == 0 ? 0 : output["tolerance"].get<double>());
            }
        }
    }
}

TEST(RunResults, AreThoseOfRealRuntimes) {
    expectRealResults(projectFile("tests/data/runs"), "");
}

TEST(RunResults, AreThoseOfRealRuntimesOnPublicModels) {
    const std::optional<std::string> folder = sharedFile("vectors");
    if (!folder) {
        GTEST_SKIP() << "no measured models are beside the checkout";
    }
    expectRealResults(*folder, *folder + "/..");
}

TEST(RunResults, RandomNetworksGiveTheSameBytesAtEveryBudget) {
    const ScratchFolder folder;
    int tiledStages = 0;
    for (unsigned seed = 0; seed < 60; ++seed) {
        const RandomModel model = randomModel(seed, seed % 3 != 0);
        const AnalyzerPtr analyzer = Analyzer::open(folder.write("m.onnx", model.bytes)).value();
        const std::string input = folder.write("x.npy", npyBytes(model.input));
        std::set<std::string> outputs;
        for (const Settings& settings : plansToRun(*analyzer)) {
            const AnalysisPtr analysis = analyzed(*analyzer, settings);
            const RunResult result = ranOn(*analyzer, *analysis, {input});
            EXPECT_EQ(result.traffic, analysis->memory.traffic) << seed;
            outputs.insert(result.outputs.at(0).array.bytes);
            tiledStages += analysis->plan.tiledStages();
        }
        EXPECT_EQ(outputs.size(), 1) << seed;
    }
    EXPECT_GT(tiledStages, 200);
}

TEST(RunResults, OnnxTiesGoToTheEvenSide) {
    const ScratchFolder folder;
    OnnxBuilder onnx;
    const auto scale = [&](double number) {
        return onnx.constant({}, {number}, DataType::Float32);
    };
    const std::string zero = onnx.constant({}, {0}, DataType::Int8);
    onnx.output(onnx.node(
        "QLinearConv",
        {onnx.input("x", {1, 1, 1, 5}, DataType::Int8), scale(1), zero,
         onnx.constant({1, 1, 1, 1}, {1}, DataType::Int8), scale(1), zero, scale(2), zero},
        "y"));
    const AnalyzerPtr analyzer = Analyzer::open(folder.write("m.onnx", onnx.bytes())).value();
    const std::string input =
        folder.write("x.npy", npyBytes({{5}, DataType::Int8, {1, 3, 5, -1, -3}}));
    EXPECT_EQ(ranOn(*analyzer, *analyzed(*analyzer, {}), {input}).outputs.at(0).array.bytes,
              std::string({0, 2, 2, 0, -2}));
}

TEST(RunResults, AnArenaInTheSlowPoolRunsThere) {
    const AnalyzerPtr analyzer =
        Analyzer::open(projectFile("resources/samples/digits_int8.tflite")).value();
    const AnalysisPtr analysis = analyzed(*analyzer, withBudgets({16, kMiB}, "arena"));
    EXPECT_EQ(analysis->memory.fast, 0);
    EXPECT_EQ(ranOn(*analyzer, *analysis, {projectFile("resources/samples/digit.png")})
                  .outputs.at(0)
                  .top(1),
              Shape{7});
}

TEST(RunResults, ARunReportsItsProgressAndCanBeStopped) {
    const AnalyzerPtr analyzer =
        Analyzer::open(projectFile("resources/samples/unet_small_int8.onnx")).value();
    std::stop_source stop;
    int reached = 0;
    const Progress progress{stop.get_token(), [&](int done, int total) {
                                EXPECT_GE(done, std::exchange(reached, done));
                                if (2 * done > total) {
                                    stop.request_stop();
                                }
                            }};
    EXPECT_THROW(
        std::ignore = runPlan(*analyzer, *analyzed(*analyzer, withBudgets({4 * kKiB})),
                              {{projectFile("resources/samples/unet_small_input.npy")}}, progress),
        Cancelled);
    EXPECT_GT(reached, 500);
}

}  // namespace
}  // namespace fitscope::test
