#include <filesystem>

#include <gmock/gmock.h>
#include <onnx/onnx_pb.h>

#include "core/run/fitted_file.hpp"
#include "core/write/tflite_file.hpp"
#include "tests/support/analyses.hpp"
#include "tests/support/onnx_builder.hpp"
#include "tests/support/places.hpp"

namespace fitscope::test {
namespace {

using ::testing::HasSubstr;
using write::FlatTable;
namespace slot = write::model_slot;

constexpr std::array kSides = {
    std::pair{write::signature_slot::Inputs, write::graph_slot::Inputs},
    std::pair{write::signature_slot::Outputs, write::graph_slot::Outputs}};

Settings rewriting(const std::string& runtime) {
    Settings settings = withBudgets({}, runtime);
    settings.whatIf.rewrite = true;
    return settings;
}

Result<std::string> writtenAgain(const std::string& path, const Settings& settings) {
    return Analyzer::open(path)
        .and_then([&](const AnalyzerPtr& analyzer) { return analyzer->analyze(settings); })
        .and_then([](const AnalysisPtr& analysis) { return contentOf(*analysis, {}); });
}

const FlatTable& mainGraphOf(const write::TfLiteFile& file) {
    return file.model.tables(slot::Subgraphs).at(0);
}

// Each operator's options, as the low word of each field.
std::vector<std::map<int, std::int64_t>> optionsOf(const write::TfLiteFile& file) {
    std::vector<std::map<int, std::int64_t>> all;
    for (const FlatTable& graph : file.model.tables(slot::Subgraphs)) {
        for (const FlatTable& op : graph.tables(write::graph_slot::Operators)) {
            std::map<int, std::int64_t>& own = all.emplace_back();
            for (const FlatTable& options : op.tables(write::operator_slot::Options)) {
                for (const auto& entry : options.fields) {
                    own[entry.first] = options.number(entry.first);
                }
            }
        }
    }
    return all;
}

TEST(TfLiteWriter, EveryTestFileKeepsItsOptionsAndItsArenaOrIsRefusedByName) {
    const std::map<std::string, std::string> refused = {
        {"sparse_weights", "sparse weights"},
        {"weights_after_flatbuffer", "behind the flatbuffer"}};
    const ScratchFolder folder;
    Settings settings = rewriting("tflm");
    settings.options.strip = true;
    settings.target.budgets.fast = kGiB;
    for (const auto& entry :
         std::filesystem::directory_iterator(projectFile("tests/data/tflite"))) {
        const std::string name = entry.path().stem();
        const Result<AnalysisPtr> before =
            Analyzer::open(entry.path()).and_then([](const AnalyzerPtr& analyzer) {
                return analyzer->analyze(withBudgets({kGiB}, "tflm"));
            });
        if (!before || (*before)->lowerBoundsOnly ||
            ((*before)->fits() != true && !refused.contains(name))) {
            continue;
        }
        const Result<std::string> bytes = writtenAgain(entry.path(), settings);
        ASSERT_EQ(bytes.has_value(), !refused.contains(name)) << name;
        if (!bytes) {
            EXPECT_THAT(bytes.error().cause, HasSubstr(refused.at(name)));
            continue;
        }
        EXPECT_EQ(optionsOf(write::readTfLiteFile(*bytes)),
                  optionsOf(write::readTfLiteFile(readBytes(entry.path()))))
            << name;
        const AnalysisPtr after = analyzed(
            *Analyzer::open(folder.write("m.tflite", *bytes)).value(), withBudgets({kGiB}, "tflm"));
        EXPECT_EQ(after->fits(), true) << name;
        EXPECT_EQ(after->facts->liveBytes, (*before)->facts->liveBytes) << name;
    }
}

TEST(TfLiteWriter, SignaturesAndMetadataFollowIntegerEnds) {
    write::TfLiteFile before =
        write::readTfLiteFile(readBytes(projectFile("tests/data/tflite/dscnn_float_io.tflite")));
    FlatTable& signature = before.model.editTables(slot::Signatures).emplace_back();
    for (const auto& [side, ends] : kSides) {
        FlatTable& end = signature.editTables(side).emplace_back();
        end.setText(0, fmt::format("side {}", side));
        end.setNumber(1, mainGraphOf(before).integers(ends).at(0));
    }
    const ScratchFolder folder;
    const std::string path = folder.write("m.tflite", bytesOf(before));
    Settings settings = rewriting("tflm");
    settings.whatIf.int8Io = true;

    const write::TfLiteFile after = write::readTfLiteFile(writtenAgain(path, settings).value());
    const auto metadataOf = [](const write::TfLiteFile& file) {
        std::map<std::string, std::string> entries;
        for (const FlatTable& entry : file.model.tables(slot::Metadata)) {
            entries[std::string(entry.bytes(0))] =
                file.model.tables(slot::Buffers).at(entry.number(1)).bytes(0);
        }
        return entries;
    };
    EXPECT_THAT(metadataOf(before), ::testing::Contains(::testing::Key("min_runtime_version")));
    EXPECT_THAT(metadataOf(after), ::testing::IsSupersetOf(metadataOf(before)));
    EXPECT_EQ(after.model.bytes(slot::Description), before.model.bytes(slot::Description));
    for (const auto& [side, ends] : kSides) {
        const FlatTable& end = after.model.tables(slot::Signatures).at(0).tables(side).at(0);
        const FlatTable& old = before.model.tables(slot::Signatures).at(0).tables(side).at(0);
        EXPECT_EQ(end.bytes(0), old.bytes(0));
        EXPECT_EQ(end.number(1), mainGraphOf(after).integers(ends).at(0));
        const FlatTable& tensor = mainGraphOf(after).tables(0).at(end.number(1));
        EXPECT_EQ(tensor.number(write::tensor_slot::Type, 1), 9);  // int8
        EXPECT_EQ(tensor.bytes(write::tensor_slot::Name),
                  mainGraphOf(before).tables(0).at(old.number(1)).bytes(write::tensor_slot::Name));
    }
}

TEST(TfLiteWriter, KeepsWhatFollowsTheFlatbufferAndRefusesAFieldThatItDoesNotKnow) {
    const ScratchFolder folder;
    const std::string model = readBytes(projectFile("tests/data/rewrite/borders_int8.tflite"));
    EXPECT_THAT(writtenAgain(folder.write("a.tflite", model + "labels"), rewriting("tflm")).value(),
                ::testing::EndsWith("labels"));
    write::TfLiteFile newer = write::readTfLiteFile(model);
    newer.model.setNumber(slot::Count, 1);
    EXPECT_THAT(
        writtenAgain(folder.write("b.tflite", bytesOf(newer)), rewriting("tflm")).error().cause,
        HasSubstr("field 10 of its model is newer"));
}

TEST(OnnxWriter, KeepsMetadataAndUnknownFieldsAndWritesIntegerEnds) {
    const ScratchFolder folder;
    onnx::ModelProto proto;
    ASSERT_TRUE(
        proto.ParseFromString(readBytes(projectFile("resources/samples/unet_small_int8.onnx"))));
    proto.add_metadata_props()->set_key("labels");
    proto.mutable_graph()->set_doc_string("a U-Net");
    const std::string future = protoField(1000, "from a later ONNX");
    Settings settings = rewriting("neural-art");
    settings.whatIf.int8Io = true;
    const std::string bytes =
        writtenAgain(folder.write("m.onnx", proto.SerializeAsString() + future), settings).value();
    onnx::ModelProto after;
    ASSERT_TRUE(after.ParseFromString(bytes));
    EXPECT_THAT(bytes, HasSubstr(future));
    EXPECT_EQ(after.metadata_props().rbegin()->key(), "labels");
    EXPECT_EQ(after.graph().doc_string(), "a U-Net");
    EXPECT_GT(after.graph().node_size(), proto.graph().node_size());
    EXPECT_EQ(after.graph().input(0).name(), proto.graph().input(0).name());
    EXPECT_EQ(after.graph().output(0).name(), proto.graph().output(0).name());
    EXPECT_NE(after.graph().input(0).type().tensor_type().elem_type(), onnx::TensorProto::FLOAT);
    EXPECT_NE(after.graph().output(0).type().tensor_type().elem_type(), onnx::TensorProto::FLOAT);
}

TEST(OnnxWriter, BringsInExternalWeightsAndFixesTheInputShape) {
    const ScratchFolder folder;
    const std::string weights("\0\0\x80\x3f\0\0\0\x40", 8);
    folder.write("w.data", weights);
    OnnxBuilder onnx;
    onnx.output(onnx.node(
        "Conv",
        {onnx.input("x", {1, 1, -1, -1}), onnx.external({2, 1, 1, 1}, DataType::Float32, "w.data")},
        "y"));
    Settings settings = rewriting("arena");
    settings.inputShapes = {{"x", {1, 1, 6, 4}}};
    const std::string bytes = writtenAgain(folder.write("m.onnx", onnx.bytes()), settings).value();
    EXPECT_THAT(bytes, ::testing::AllOf(HasSubstr(weights), ::testing::Not(HasSubstr("w.data"))));
    EXPECT_EQ(valueNamed(inferBytes(bytes).value(), "y").shape, Shape({1, 2, 6, 4}));
}

TEST(Patchwork, RefusesAFileThatHasChanged) {
    const ScratchFolder folder;
    const std::string path = folder.write("part", "0123456789");
    Patchwork content;
    content.append("ab");
    content.append(path, stampOf(path), {3, 7});
    content.append("yz");
    EXPECT_EQ(content.read({1, 7}), "b3456y");
    folder.write("part", "changed at all costs");
    EXPECT_THAT(content.readAll().error().cause, HasSubstr("changed"));
}

}  // namespace
}  // namespace fitscope::test
