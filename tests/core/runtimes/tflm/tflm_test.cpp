#include <gmock/gmock.h>

#include "core/base/json.hpp"
#include "core/runtimes/tflm/demand.hpp"
#include "tests/support/analyses.hpp"
#include "tests/support/network_builder.hpp"
#include "tests/support/outcomes.hpp"
#include "tests/support/places.hpp"

namespace fitscope::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

// A TFLite model as the importer gives it.
class LiteModel {
public:
    ValueId tensor(const Shape& shape, DataType type = DataType::Int8) {
        return model.add(
            {.name = fmt::format("t{}", model.values.size()), .type = type, .shape = shape});
    }
    ValueId constant(const Shape& shape, DataType type = DataType::Int8) {
        const ValueId id = tensor(shape, type);
        model[id].constant = true;
        return id;
    }
    ValueId input(Bytes size, int body = 0) {
        model.bodies[body].inputs.push_back(tensor({1, size}));
        return model.bodies[body].inputs.back();
    }
    // Its result is the body's output until another operator follows.
    ValueId run(const std::string& type, const std::vector<ValueId>& inputs, Bytes size,
                int body = 0) {
        Body& graph = model.bodies[body];
        graph.outputs = {tensor({1, size})};
        graph.nodes.push_back({.name = type,
                               .type = type,
                               .domain = "tflite",
                               .inputs = inputs,
                               .outputs = graph.outputs});
        return graph.outputs[0];
    }
    Node& last() { return model.bodies[0].nodes.back(); }

    [[nodiscard]] Outcome plan(const Budgets& budgets = {}) const {
        const Runtime& runtime = runtimeOf("tflm");
        const Network network = fuse(model, runtime.fusion(Format::TfLite)).value();
        const Subject subject{std::make_shared<const Model>(model),
                              std::make_shared<const Network>(network),
                              {},
                              !model.reshaped};
        return runtime.prepare(subject, {})->plan({.budgets = budgets});
    }

    Model model{.stamp = {.size = 5000}, .format = Format::TfLite, .bodies = {{}, {}}};
};

// Each operator reads the one before it. GATHER takes no scratch, and is not checked for shapes.
LiteModel liteChain(const std::vector<Bytes>& sizes) {
    LiteModel lite;
    ValueId x = lite.input(sizes[0]);
    for (const Bytes size : std::span(sizes).subspan(1)) {
        x = lite.run("GATHER", {x}, size);
    }
    return lite;
}

TEST(Tflm, RoundsEachTensorUpAndCountsItsOwnRecords) {
    const Outcome outcome = liteChain({17, 1}).plan();
    EXPECT_EQ(outcome.memory.ownFigure("planned_bytes"), 32 + 16);
    EXPECT_EQ(outcome.memory.ownFigure("persistent_bytes"), 3200 + (2 * 24) + 168);
    EXPECT_EQ(outcome.memory.fast, 48 + 3416);
    EXPECT_EQ(outcome.flash.plan, 5000);
    EXPECT_FALSE(outcome.estimate || outcome.flash.estimate);
    EXPECT_THAT(findingsOf(outcome, FindingKind::ArenaSize),
                HasSubstr("kTensorArenaSize = 5 * 1024"));
}

TEST(Tflm, OfTwoEqualTensorsTheLaterIsPlacedFirst) {
    const Plan plan = liteChain({64, 64}).plan().plan;
    EXPECT_EQ(plan.buffers.at(0).offset, 64);
    EXPECT_EQ(plan.buffers.at(1).offset, 0);
}

TEST(Tflm, AResultThatIsKnownBeforehandStillTakesRoom) {
    LiteModel lite = liteChain({64, 32, 16});
    lite.model.values[1].constant = true;
    EXPECT_EQ(lite.plan().memory.ownFigure("planned_bytes"), 64 + 32);
}

TEST(Tflm, SaysWhatBetterPackingSaves) {
    // Both 64s go to 0, the second 48 to 64, and the first 48, alive with it, above that.
    const Outcome outcome = liteChain({64, 48, 48, 64}).plan();
    EXPECT_EQ(outcome.memory.ownFigure("planned_bytes"), 64 + 48 + 48);
    EXPECT_EQ(outcome.memory.ownFigure("repacked_bytes"), 64 + 48);
    EXPECT_THAT(findingsOf(outcome, FindingKind::PackingGap), HasSubstr("save 48 B"));
}

TEST(Tflm, AnOfflinePlanStandsEvenWhereItOverlaps) {
    LiteModel lite = liteChain({128, 32, 16});
    lite.model.offlineOffsets = {0, 64, -1};
    const Outcome outcome = lite.plan();
    EXPECT_EQ(outcome.memory.ownFigure("planned_bytes"), 128);
    EXPECT_EQ(outcome.plan.buffers.at(1).aliasOf, 0);
    EXPECT_EQ(outcome.plan.buffers.at(2).offset, 0);
    EXPECT_EQ(outcome.memory.ownFigure("repacked_bytes"), std::nullopt);
}

LiteModel callerOfASubgraph(int calls, const std::string& innerType = "GATHER") {
    LiteModel lite;
    ValueId x = lite.input(16);
    for (int call = 0; call < calls; ++call) {
        x = lite.run("WHILE", {x}, 16);
        lite.last().attributes = {{.name = "body", .body = 1}};
    }
    lite.run("GATHER", {lite.run(innerType, {lite.input(64, 1)}, 64, 1)}, 64, 1);
    return lite;
}

TEST(Tflm, ASubgraphRunsInsideItsCaller) {
    const Outcome once = callerOfASubgraph(1).plan();
    EXPECT_EQ(once.memory.ownFigure("planned_bytes"), 16 + 16 + 64 + 64);
    EXPECT_EQ(once.plan.stages.at(0).fastBytes, once.memory.fast);
    // Called again, it keeps all three of its tensors in between.
    EXPECT_EQ(callerOfASubgraph(2).plan().memory.ownFigure("planned_bytes"), 16 + 16 + (3 * 64));
}

TEST(Tflm, KernelScratchIsPlannedAndVariablesAreNot) {
    LiteModel lite;
    const ValueId state = lite.tensor({1, 100}, DataType::Int16);
    lite.model[state].state = true;
    lite.run(
        "SVDF",
        {lite.input(16), lite.constant({20, 16}), lite.constant({20, 5}), ValueId::None, state},
        10);
    const Outcome outcome = lite.plan();
    EXPECT_EQ(outcome.memory.ownFigure("planned_bytes"), 16 + 16 + (4 * 20) + 48);
    EXPECT_EQ(outcome.memory.ownFigure("persistent_bytes"), 3200 + (5 * 24) + 168 + 208);
}

TEST(Tflm, NamesOperatorsWithoutAKernel) {
    LiteModel lite;
    lite.run("GELU", {lite.run("GELU", {lite.input(16)}, 16)}, 16);
    const Outcome outcome = lite.plan({.fast = kGiB});
    EXPECT_EQ(outcome.verdict, Verdict::DoesNotFit);
    EXPECT_EQ(outcome.failures.at(0).detail, "GELU");
    EXPECT_EQ(outcome.failures.at(0).operators, (std::vector{OpId(0), OpId(1)}));
    EXPECT_EQ(callerOfASubgraph(1, "TOPK_V2").plan().failures.at(0).detail, "TOPK_V2");
}

TEST(Tflm, AUsersOwnOperatorIsOnlyAWarning) {
    LiteModel lite;
    lite.run("MyFilter", {lite.input(16)}, 16);
    lite.last().domain = "tflite.custom";
    EXPECT_EQ(lite.plan({.fast = kMiB}).verdict, Verdict::FitsFast);
    EXPECT_THAT(lite.plan().warnings, Contains(HasSubstr("MyFilter")));
}

TEST(Tflm, AVelaModelIsSaidToNeedItsNpu) {
    LiteModel lite;
    lite.run("ethos-u", {lite.input(16)}, 16);
    lite.last().domain = "tflite.custom";
    EXPECT_THAT(lite.plan().warnings, Contains(HasSubstr("Ethos-U NPU")));
}

TEST(Tflm, WarnsOnlyWhenTheEstimateDecides) {
    const LiteModel lite = liteChain({16'000, 16'000});  // With 3,416 bytes of records.
    EXPECT_THAT(lite.plan({.fast = 35'000}).warnings,
                Contains(HasSubstr("depends on an estimate")));
    EXPECT_THAT(lite.plan({.fast = 36'000}).warnings,
                Contains(HasSubstr("depends on an estimate")));
    EXPECT_TRUE(lite.plan({.fast = 30'000}).warnings.empty());
    EXPECT_TRUE(lite.plan({.fast = 40'000}).warnings.empty());
}

TEST(Tflm, AnOnnxModelIsALabelledEstimate) {
    NetworkBuilder net;
    const TensorId y = net.convTranspose(net.input(4, 8, 8), 2, {.kernel = 2, .stride = 2});
    Network network = net.build({net.relu(y)});
    const Outcome outcome = outcomeOf("tflm", network, {});
    EXPECT_EQ(outcome.memory.ownFigure("planned_bytes"),
              256 + 512 + (4 * 512));  // The kernel sums in int32.
    EXPECT_TRUE(outcome.estimate && outcome.flash.estimate);

    becomeA(Family::Erf, network.operators[1]);
    EXPECT_TRUE(outcomeOf("tflm", network, {}).failures.empty());
    EXPECT_THAT(outcomeOf("tflm", network, {}).warnings, Contains(HasSubstr("Erf")));
    becomeA(Family::NonZero, network.operators[1]);
    EXPECT_EQ(outcomeOf("tflm", network, {}).failures.at(0).detail, "NonZero");
}

TEST(Tflm, AChangeThatKeepsTheWeightsKeepsTheFilesSize) {
    LiteModel lite = liteChain({64, 64});
    lite.model.reshaped = true;
    EXPECT_EQ(lite.plan().flash.plan, 5000);
    EXPECT_TRUE(lite.plan().flash.estimate);
}

TEST(Tflm, TheInt8EstimateIsWhatAsInt8Gives) {
    for (const std::string runtime : {"tflm", "neural-art"}) {
        const Analyzer& analyzer = sampleAnalyzer("mobilenetv2_f32");
        Settings settings = withBudgets({}, runtime);
        const std::optional<Bytes> estimate = analyzed(analyzer, settings)->flash.int8Estimate;
        settings.whatIf.asInt8 = true;
        EXPECT_EQ(analyzed(analyzer, settings)->flash.plan, estimate);
    }
}

TEST(Tflm, RealModelsMatchWhatTflmMeasured) {
    if (!sharedFile("models/truth")) {
        GTEST_SKIP() << "no measured models are beside the checkout";
    }
    int measured = 0;
    for (const TruthCase& each : truthCases()) {
        const std::optional<std::string> file = sharedFile("models/truth/" + each.name + ".json");
        const Json truth = file ? Json::parse(readBytes(*file)) : Json::object();
        if (!truth.contains("tflm")) {
            continue;
        }
        ++measured;
        SCOPED_TRACE(each.name);
        const AnalysisPtr analysis =
            analyzed(*Analyzer::open(each.path()).value(), withBudgets({}, "tflm"));
        const auto persistent = truth["tflm"]["persistent_bytes"].get<double>();
        EXPECT_EQ(analysis->memory.ownFigure("planned_bytes"),
                  truth["tflm"]["non_persistent_bytes"].get<Bytes>());
        EXPECT_NEAR(static_cast<double>(analysis->memory.ownFigure("persistent_bytes").value()),
                    persistent, 0.035 * persistent);
        // The estimate for a model that is not yet converted should find this file's size again.
        const Bytes size = analysis->flash.plan.value();
        EXPECT_LE(std::abs(tflm::demandOfConversion(analysis->network()).fileBytes - size),
                  std::max(size / 10, 14 * kKiB));
    }
    EXPECT_GT(measured, 0);
}

}  // namespace
}  // namespace fitscope::test
