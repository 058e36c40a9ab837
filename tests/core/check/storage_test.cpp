#include <gmock/gmock.h>

#include "core/check/checker.hpp"
#include "core/planner/tiled_plan.hpp"
#include "tests/support/analyses.hpp"
#include "tests/support/onnx_builder.hpp"
#include "tests/support/places.hpp"

// Plans whose counts would be right, and whose results would not.
namespace fitscope::test {
namespace {

using ::testing::HasSubstr;

// A convolution to 1x4x4x4, and then `rest`.
template <typename Rest>
AnalysisPtr afterConv(const Rest& rest) {
    const ScratchFolder folder;
    OnnxBuilder onnx;
    onnx.output(rest(
        onnx,
        onnx.node("Conv", {onnx.input("x", {1, 1, 4, 4}), onnx.weights({4, 1, 1, 1})}, "image")));
    return analyzed(*Analyzer::open(folder.write("m.onnx", onnx.bytes())).value(),
                    withBudgets({}, "arena"));
}

AnalysisPtr reshapedTo(const Shape& shape) {
    return afterConv([&](OnnxBuilder& onnx, const std::string& image) {
        return onnx.node("Softmax", {onnx.node("Reshape", {image, onnx.integers(shape)}, "view")},
                         "y");
    });
}

TEST(Storage, AViewThatReordersIsACopy) {
    EXPECT_EQ(reshapedTo({1, 4, 16})->network().operators[1].reach, Reach::View);
    const AnalysisPtr flat = reshapedTo({1, 64});
    Network network = flat->network();
    EXPECT_EQ(network.operators[1].reach, Reach::Whole);
    EXPECT_TRUE(checkStorage(network, flat->plan));
    network.operators[1].reach = Reach::View;
    network.tensors[network.operators[1].outputs[0]].viewOf = network.operators[1].inputs[0];
    EXPECT_THAT(checkStorage(network, flat->plan).error().cause, HasSubstr("another order"));
}

TEST(Storage, OnlyAConcatOfRowsIsMadeInPlace) {
    for (const int axis : {1, 2}) {
        const AnalysisPtr analysis = afterConv([&](OnnxBuilder& onnx, const std::string& image) {
            const std::string other = onnx.node("Conv", {"x", onnx.weights({4, 1, 1, 1})}, "other");
            return onnx.node("Concat", {image, other}, "y", {intAttribute("axis", axis)});
        });
        EXPECT_EQ(analysis->plan.fastBytes, axis == 1 ? 1024 : 512 + 64);
        Plan plan = analysis->plan;
        plan.buffers.at(1).aliasOf = 3;
        plan.buffers.at(1).offset = plan.buffers.at(3).offset;
        EXPECT_EQ(checkStorage(analysis->network(), plan).has_value(), axis == 2);
    }
    EXPECT_EQ(analyzed(sampleAnalyzer("unet320_int8"), {})->memory.untiled, 25 * kMiB);
}

TEST(Storage, AQuantizeBehindASharedViewStays) {
    const AnalysisPtr analysis = analyzedFile("rescaled_view.onnx", withBudgets({}, "arena"));
    Network network = analysis->network();
    const auto quantize = std::ranges::find(network.operators, Role::Quantize, &Operator::role);
    ASSERT_NE(quantize, network.operators.end());
    Operator& view = *std::ranges::find(network.operators, Reach::View, &Operator::reach);
    view.nodes.push_back(quantize->mainNode.value());
    network.tensors[view.outputs[0]].quantization = network.outputOf(*quantize).quantization;
    EXPECT_THAT(checkStorage(network, analysis->plan).error().cause, HasSubstr("another scale"));
}

TEST(Storage, AWindowHoldsWhatTfLitesResizeReads) {
    const AnalysisPtr free = analyzedFile("tflite/bilinear_drift.tflite", {});
    const AnalysisPtr least =
        analyzedFile("tflite/bilinear_drift.tflite", withBudgets({free->memory.floor}));
    EXPECT_TRUE(checkPlan(least->network(), least->plan, movesOf));
    Network exact = least->network();
    exact.operators[0].resampling.stepping = Stepping::Exact;
    const MoveMaker exactMoves = [&](const Network& /*network*/, const Plan& plan) {
        return movesOf(exact, plan);
    };
    EXPECT_THAT(checkPlan(least->network(), least->plan, exactMoves).error().cause,
                HasSubstr("is not there"));
}

}  // namespace
}  // namespace fitscope::test
