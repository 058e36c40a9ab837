#include <gmock/gmock.h>

#include "core/passes/rewrite/integer_ends.hpp"
#include "tests/support/analyses.hpp"
#include "tests/support/onnx_layers.hpp"
#include "tests/support/places.hpp"

namespace fitscope::test {
namespace {

using ::testing::ElementsAre;

static_assert(!std::is_convertible_v<TensorId, OpId> && !std::is_convertible_v<OpId, TensorId>);
static_assert(!std::is_convertible_v<WeightId, TensorId> && !std::is_convertible_v<int, OpId>);
static_assert(!std::is_invocable_v<decltype(&Plan::stageOf), Plan, TensorId>);

TEST(Links, AnOperatorListsTheNodesWhoseWorkItDoes) {
    OnnxLayers net;
    const auto conv = net.conv(net.quantized(net.input(4, 8)), 8);
    const auto last = net.quantized(net.apply("LeakyRelu", conv));
    const AnalysisPtr analysis = analyzed(*net.finish({last}), {});
    const Model& model = analysis->model();
    const Operator& op = analysis->network().operators.at(0);
    std::vector<std::string> types;
    types.reserve(op.nodes.size());
    for (const NodeId node : op.nodes) {
        types.push_back(model[node].type);
    }
    EXPECT_THAT(types, ElementsAre("Conv", "LeakyRelu", "QuantizeLinear"));
    EXPECT_EQ(model[op.mainNode.value()].fileIndex, 2);
    EXPECT_THAT(op.fused, ElementsAre(FusedStep{Family::LeakyRelu, {.alpha = 0.01F}}));
    EXPECT_EQ(analysis->network().outputOf(op).value, model[op.nodes.back()].outputs[0]);
    EXPECT_EQ(analysis->network().weightOf(op, WeightUse::Filter)->value,
              model[op.nodes[0]].inputs[1]);
}

TEST(Links, ANodeKeepsItsPlaceInAFileThatIsOutOfOrder) {
    OnnxBuilder onnx;
    onnx.output(onnx.node("Tanh", {"between"}, "y"));
    onnx.node("Relu", {onnx.input("x", {4})}, "between");
    const Model model = importBytes(onnx.bytes()).value();
    EXPECT_EQ(model.main().nodes[0].type, "Relu");
    EXPECT_EQ(model.main().nodes[0].fileIndex, 1);
}

AnalysisPtr underTflm(const std::string& name, const WhatIf& whatIf) {
    Settings settings = withBudgets({kMiB, 0}, "tflm");
    settings.whatIf = whatIf;
    return analyzedFile("tflite/" + name, settings);
}

TEST(IntegerEnds, TakeThePlaceAndTheNamesOfTheFloatOnes) {
    const AnalysisPtr before = underTflm("dscnn_float_io.tflite", {});
    const AnalysisPtr after = underTflm("dscnn_float_io.tflite", {.int8Io = true});
    EXPECT_EQ(after->network().size(), before->network().size() - 2);
    for (const auto ends : {&Body::inputs, &Body::outputs}) {
        const Value& end = after->model()[(after->model().main().*ends).at(0)];
        EXPECT_EQ(end.type, DataType::Int8);
        EXPECT_EQ(end.name, before->model()[(before->model().main().*ends).at(0)].name);
    }
    EXPECT_FALSE(after->estimate);
    Model again = after->model();
    EXPECT_FALSE(removeFloatEnds(again));
}

TEST(IntegerEnds, AndOtherWhatIfsHideNoMissingKernel) {
    for (const WhatIf& whatIf : {WhatIf(), WhatIf{.int8Io = true}, WhatIf{.asInt8 = true}}) {
        const AnalysisPtr analysis = underTflm("gelu_float_ends.tflite", whatIf);
        const Failure& failure = analysis->failures.at(0);
        EXPECT_EQ(failure.detail, "GELU");
        EXPECT_EQ(analysis->network().operators[failure.operators.at(0)].family, Family::Gelu);
    }
}

}  // namespace
}  // namespace fitscope::test
