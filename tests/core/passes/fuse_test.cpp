#include "core/passes/fuse/fuse.hpp"

#include <gmock/gmock.h>

#include "tests/support/analyses.hpp"
#include "tests/support/onnx_layers.hpp"
#include "tests/support/tflite_builder.hpp"

namespace fitscope::test {
namespace {

using ::testing::ElementsAre;

class Fusing : public ::testing::Test {
protected:
    using Map = OnnxLayers::Map;

    // The families of the operators that remain.
    std::vector<std::string> fused(const std::vector<Map>& outputs, const FusionRules& rules = {}) {
        network = fuse(*net.finish(outputs)->infer({}).value(), rules).value();
        std::vector<std::string> families;
        families.reserve(network.operators.size());
        for (const Operator& op : network.operators) {
            families.emplace_back(nameOf(op.family));
        }
        return families;
    }

    Map batchNorm(const Map& map) {
        const auto vector = [&] { return net.file().weights({map.channels}); };
        return net.apply("BatchNormalization", map, {vector(), vector(), vector(), vector()});
    }

    Map transposed(const Map& map, const Shape& order) {
        return net.apply("Transpose", map, {}, {intsAttribute("perm", order)});
    }

    OnnxLayers net;
    Map x = net.input(4, 8);
    Network network;
};

TEST_F(Fusing, BatchNormAndActivationFoldIntoTheirConv) {
    const Map bare = net.apply("Conv", {x.name, 8}, {net.file().weights({8, 4, 1, 1})});
    EXPECT_THAT(fused({net.apply("Relu", batchNorm(bare))}), ElementsAre("Conv"));
    EXPECT_THAT(network.operators[0].fusedNames(), ElementsAre("BatchNormalization", "Relu"));
    EXPECT_EQ(network.parameterCount(), (8 * 4) + 8);  // It gains a bias.
}

TEST_F(Fusing, NothingFoldsIntoAResultThatIsAlsoAnOutput) {
    const Map raw = net.conv(x, 4);
    EXPECT_THAT(fused({raw, net.apply("Relu", raw)}), ElementsAre("Conv", "Relu"));
}

TEST_F(Fusing, OnlyPerChannelArithmeticFolds) {
    const Map scaled = net.apply("Mul", net.conv(x, 8), {net.file().weights({8, 1, 1})});
    EXPECT_THAT(fused({net.apply("Add", scaled, {net.file().weights({8})})}),
                ElementsAre("Conv", "Add"));
}

TEST_F(Fusing, AQdqModelIsStoredAsInt8AtBothEnds) {
    EXPECT_THAT(fused({net.quantized(net.conv(net.quantized(x), 8), 0.25)}), ElementsAre("Conv"));
    EXPECT_EQ(network.tensors[network.inputs[0]].bytes(), 4 * 8 * 8);
    EXPECT_EQ(network.tensors[network.outputs[0]].quantization, (Quantization{0.25, 3}));
}

TEST_F(Fusing, EqualQuantizersOfOneTensorAllVanish) {
    const Map left = net.pool(net.quantized(x));
    EXPECT_THAT(fused({left, net.pool(net.quantized(x))}), ElementsAre("MaxPool", "MaxPool"));
    EXPECT_EQ(network.tensors[network.inputs[0]].type, DataType::Int8);
}

TEST_F(Fusing, AQuantizerBesideAFloatReaderIsAnOperator) {
    const Map left = net.pool(x);
    EXPECT_THAT(fused({left, net.quantized(x)}), ElementsAre("MaxPool", "QuantizeLinear"));
    EXPECT_EQ(network.tensors[network.inputs[0]].type, DataType::Float32);
}

TEST_F(Fusing, AnOperatorThatStayedFloatIsCalledOut) {
    const Map last = net.conv(net.quantized(net.conv(net.quantized(x), 4)), 16);
    const AnalysisPtr analysis = analyzed(*net.finish({last}), {});
    EXPECT_THAT(analysis->facts->floatOperators, ElementsAre(1));
    EXPECT_THAT(findingText(*analysis, FindingKind::FloatOperators),
                ::testing::HasSubstr("94% of the peak"));
}

TEST_F(Fusing, AModelOfOnlyIdentitiesStillHoldsItsInput) {
    const AnalysisPtr analysis =
        analyzed(*net.finish({net.apply("Identity", x)}), withBudgets({kKiB}));
    EXPECT_EQ(analysis->network().size(), 1);
    EXPECT_EQ(analysis->memory.fast, 4 * 4 * 8 * 8);
}

TEST_F(Fusing, VendorRulesFoldPadsAndGates) {
    const Map padded =
        net.conv(net.apply("Pad", x, {net.file().integers({0, 0, 2, 2, 0, 0, 2, 2})}), 4);
    const Map gated = net.apply("Mul", padded, {net.apply("Sigmoid", padded).name});
    EXPECT_THAT(fused({gated}, {.padsIntoConvs = true, .padsIntoPools = true, .mergeSwish = true}),
                ElementsAre("Conv"));
    EXPECT_EQ(network.slidingOf(network.operators[0], kRows).pad, 2 + 1);
}

TEST_F(Fusing, ALoneBatchNormBecomesMulAndAddWhereOnlyReluFolds) {
    EXPECT_THAT(fused({batchNorm(x)}, {.splitBatchNorm = true}), ElementsAre("Mul", "Add"));
}

TEST_F(Fusing, ASpelledOutGeluIsOneOperator) {
    const auto scalar = [&](double value) {
        return Names{net.file().constant({}, {value}, DataType::Float32)};
    };
    const Map gate =
        net.apply("Add", net.apply("Erf", net.apply("Div", x, scalar(1.414))), scalar(1));
    const Map gelu = net.apply("Mul", net.apply("Mul", x, {gate.name}), scalar(0.5));
    EXPECT_THAT(fused({gelu}, {.onlyReluAndBias = true, .mergeGelu = true}), ElementsAre("Gelu"));
}

TEST_F(Fusing, AFloatOperatorCanKeepItsConversions) {
    const Map island = net.apply("PRelu", net.quantized(net.pool(net.quantized(x))),
                                 {net.file().weights({4, 1, 1})});
    EXPECT_THAT(fused({net.quantized(island)}, {.keepFloatCopies = true}),
                ElementsAre("MaxPool", "DequantizeLinear", "PRelu", "QuantizeLinear"));
}

TEST_F(Fusing, LayoutTransposesTile) {
    const Map channelsLast = net.apply("Relu", transposed(net.conv(x, 6), {0, 2, 3, 1}));
    EXPECT_THAT(fused({net.pool(transposed(channelsLast, {0, 3, 1, 2}))}),
                ElementsAre("Conv", "Transpose", "Relu", "Transpose", "MaxPool"));
    EXPECT_TRUE(std::ranges::all_of(network.operators, isTileable, &Operator::reach));
    EXPECT_EQ(network.outputOf(network.operators[2]).gridAxes, (GridAxes{1, 2}));
}

TEST_F(Fusing, ATransposeOfRowsWithColumnsRunsWhole) {
    fused({net.pool(transposed(net.conv(x, 6), {0, 1, 3, 2}))});
    EXPECT_EQ(network.operators[1].reach, Reach::Whole);
}

TEST_F(Fusing, AChannelShuffleTiles) {
    const Map groups = net.apply("Reshape", net.conv(x, 6), {net.file().integers({1, 2, 3, 8, 8})});
    fused({net.pool(net.apply("Reshape", transposed(groups, {0, 2, 1, 3, 4}),
                              {net.file().integers({1, 6, 8, 8})}))});
    EXPECT_TRUE(std::ranges::all_of(network.operators, isTileable, &Operator::reach));
}

TEST_F(Fusing, AnUndecidedIfHoldsItsLargerBranch) {
    const auto branch = [&](const std::string& name, std::int64_t copies) {
        OnnxBuilder body;
        const std::string wide =
            body.node("Concat", Names(copies, x.name), name + "_wide", {intAttribute("axis", 0)});
        body.output(body.node("ReduceMean", {wide}, name + "_out", {intsAttribute("axes", {0})}));
        return body.asAttribute(name);
    };
    const Map flag{net.file().input("flag", {}, DataType::Bool)};
    const AnalyzerPtr analyzer = net.finish(
        {net.apply("If", flag, {}, {branch("then_branch", 2), branch("else_branch", 5)})});
    EXPECT_EQ(analyzed(*analyzer, {})->facts->unscheduledBytes, 1 + (kKiB * (1 + 5 + 1)));
    EXPECT_EQ(analyzed(*analyzer, {})->facts->type,
              DataType::Float32);  // Its scratch is no uint8 data.
    EXPECT_TRUE(analyzed(*analyzer, {})->facts->floatOperators.empty());
}

TEST_F(Fusing, AnUnknownSizeCannotFitButCanMiss) {
    const AnalyzerPtr analyzer = net.finish({net.apply("com.example:Gate", net.conv(x, 16))});
    const AnalysisPtr roomy = analyzed(*analyzer, withBudgets({kMiB}));
    EXPECT_EQ(roomy->verdict, Verdict::CannotTell);
    EXPECT_THAT(roomy->doubt.value().text, ::testing::HasSubstr("Gate"));
    EXPECT_EQ(analyzed(*analyzer, withBudgets({kKiB}))->verdict, Verdict::DoesNotFit);
}

TEST(FusingTfLite, StateStaysResident) {
    TfLiteBuilder file;
    const int x = file.input({"x", {1, 32}});
    const int state = file.tensor({.name = "memory", .shape = {1, 4096}, .variable = true});
    file.output(file.op("SVDF", {x, file.weights({16, 32}), file.weights({16, 256}), -1, state},
                        {"y", {1, 16}}));
    const AnalyzerPtr analyzer = analyzerOfBytes(file.bytes());
    for (const std::string runtime : {"tiled", "arena"}) {
        EXPECT_EQ(analyzed(*analyzer, withBudgets({}, runtime))->memory.floor, 32 + 16 + 4096);
    }
}

}  // namespace
}  // namespace fitscope::test
