#include "core/import/constants.hpp"

#include <gmock/gmock.h>
#include <onnx/onnx_pb.h>

#include "core/import/import.hpp"
#include "tests/support/onnx_builder.hpp"
#include "tests/support/places.hpp"

namespace fitscope::test {
namespace {

using ::testing::HasSubstr;

constexpr std::int64_t kCount = 2000;  // Too many to be kept when the model is read.

class StoredElements : public ::testing::Test {
protected:
    // A model whose one weight, "w", is filled in by `fill`.
    template <typename Fill>
    Value weightStored(DataType type, const Fill& fill) {
        OnnxBuilder onnx;
        onnx.output(onnx.node("Identity", {onnx.weights({kCount}, type, "w")}, "y"));
        onnx::ModelProto proto;
        proto.ParseFromString(onnx.bytes());
        onnx::TensorProto& tensor = *proto.mutable_graph()->mutable_initializer(0);
        tensor.clear_raw_data();
        fill(tensor);
        return valueNamed(importModel(folder.write("m.onnx", proto.SerializeAsString())).value(),
                          "w");
    }

    ScratchFolder folder;
};

TEST_F(StoredElements, ComeFromTypedFields) {
    const Value bytes = weightStored(DataType::Int8, [](onnx::TensorProto& tensor) {
        for (int at = 0; at < kCount; ++at) {
            tensor.add_int32_data((at % 200) - 100);
        }
    });
    EXPECT_EQ(bytes.numbers, nullptr);
    const Elements elements = readElements(bytes).value();
    EXPECT_EQ(std::ssize(elements.bytes), kCount);
    EXPECT_EQ(elements[1], -99);
    EXPECT_EQ(elements[kCount - 1], 99);
    const Value floats = weightStored(DataType::Float32, [](onnx::TensorProto& tensor) {
        tensor.mutable_float_data()->Resize(kCount, 0.25F);
    });
    EXPECT_EQ(readElements(floats).value()[kCount - 1], 0.25);
}

TEST_F(StoredElements, ComeFromExternalDataUntilItChanges) {
    folder.write("w.bin", "pad" + std::string(kCount, '\xFE'));
    OnnxBuilder onnx;
    const std::string name = onnx.external({kCount}, DataType::Int8, "w.bin", 3);
    onnx.output(onnx.node("Identity", {name}, "y"));
    const Value weight =
        valueNamed(importModel(folder.write("m.onnx", onnx.bytes())).value(), name);
    EXPECT_EQ(readElements(weight).value()[0], -2);
    folder.write("w.bin", std::string(2 * kCount, '\0'));
    EXPECT_THAT(readElements(weight).error().message(), HasSubstr("w.bin: it has changed"));
}

TEST_F(StoredElements, ThatAreAbsentOrCutShortAreRefused) {
    EXPECT_THAT(readElements(weightStored(DataType::Int8, [](onnx::TensorProto&) {})).error().cause,
                HasSubstr("'w'"));
    EXPECT_FALSE(readElements(
        weightStored(DataType::Int8, [](onnx::TensorProto& tensor) { tensor.add_int32_data(1); })));
}

}  // namespace
}  // namespace fitscope::test
