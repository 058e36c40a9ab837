#include <gmock/gmock.h>

#include "core/advice/remedies.hpp"
#include "core/report/sentences.hpp"
#include "core/report/topics.hpp"
#include "tests/support/analyses.hpp"
#include "tests/support/onnx_builder.hpp"
#include "tests/support/places.hpp"
#include "tests/support/tflite_builder.hpp"

namespace fitscope::test {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;

const Settings kRoomy = withBudgets({kMiB, 0}, "tflm");

AnalysisPtr analyzedBytes(const std::string& name, const std::string& bytes,
                          const Settings& settings = kRoomy) {
    const ScratchFolder folder;
    return analyzed(*Analyzer::open(folder.write(name, bytes)).value(), settings);
}

TEST(TflmRefusals, NameTheOperatorTheLimitAndACure) {
    const std::vector<std::array<const char*, 3>> cases = {
        {"dscnn_float16", "no float16 DEQUANTIZE", "without float16"},
        {"uint8-conv", "uint8", "Convert again to int8"},
        {"argmax_head_int8", "no ARG_MAX with int64 results, only int32", "output_type=tf.int32"},
        {"softplus_int8", "no int8 EXP, only float32", "out of the quantization"},
        {"concat-16", "at most 10 inputs in a CONCATENATION, not 16", "groups of up to ten"},
        {"strided_slice_rank5", "at most 4 axes in STRIDED_SLICE, not 5", "Merge axes"},
        {"pad_runtime_amounts", "paddings of PAD", "plain numbers"},
        {"anchors-tiled-by-batch", "no TILE", "a batch of 1"},
        {"unet96_resize_int8", "no TILE", "tf.image.resize"},
        {"weights_after_flatbuffer", "behind the flatbuffer", "use_buffer_offset"},
        {"sparse_weights", "sparse weights", "SPARSITY"},
        {"operators_out_of_order", "out of running order", "converter"}};
    for (const auto& [name, complaint, cure] : cases) {
        const Headline headline =
            headlineOf(*analyzedFile(fmt::format("tflite/{}.tflite", name), kRoomy));
        EXPECT_EQ(headline.brief, "Will not run") << name;
        EXPECT_THAT(headline.first, HasSubstr(complaint));
        EXPECT_THAT(headline.notes, Contains(HasSubstr(cure)));
    }
}

TEST(TflmRefusals, BilinearResizeRunsInInt8ButNotInt16) {
    for (const DataType type : {DataType::Int8, DataType::Int16}) {
        TfLiteBuilder file;
        file.output(file.op("RESIZE_BILINEAR",
                            {file.input({"x", {1, 4, 4, 2}, type}), file.integers({8, 8})},
                            {"y", {1, 8, 8, 2}, type}));
        EXPECT_EQ(analyzedBytes("m.tflite", file.bytes())->fits(), type == DataType::Int8);
    }
}

TEST(TflmRefusals, NoWhatIfHidesOne) {
    for (const WhatIf& whatIf : {WhatIf{.asInt8 = true}, WhatIf{.int8Io = true}}) {
        for (const char* name : {"tile-on-data", "dscnn_float16", "gelu_float_ends"}) {
            Settings settings = kRoomy;
            settings.whatIf = whatIf;
            EXPECT_EQ(analyzedFile(fmt::format("tflite/{}.tflite", name), settings)->fits(), false)
                << name;
        }
    }
}

TEST(TflmRefusals, AreForeseenForAnOnnxModel) {
    for (const int parts : {10, 11}) {
        OnnxBuilder onnx;
        const std::string x = onnx.input("x", {1, 4});
        onnx.output(onnx.node("Concat", Names(parts, onnx.node("Exp", {x}, "e")), "y",
                              {intAttribute("axis", 1)}));
        Settings settings = kRoomy;
        settings.whatIf.asInt8 = true;
        const AnalysisPtr analysis = analyzedBytes("m.onnx", onnx.bytes(), settings);
        EXPECT_EQ(analysis->fits(), parts == 10);
        EXPECT_THAT(analysis->warnings, Contains(HasSubstr("no int8 EXP")));
    }
}

TEST(TflmRefusals, EachOperatorThatIsTooLargeIsNamed) {
    const AnalysisPtr analysis =
        analyzedFile("tflite/plain_cnn96_int8.tflite", withBudgets({kKiB, 0}, "tflm"));
    const std::vector<std::string> sentences = failureSentences(*analysis, 2);
    EXPECT_THAT(sentences.at(0), ::testing::ContainsRegex("^Operator [0-9]+ .[A-Z_2]+ "));
    EXPECT_THAT(sentences.at(1), ::testing::ContainsRegex("^Operator [0-9]+ .[A-Z_2]+ "));
}

}  // namespace
}  // namespace fitscope::test
