#include "core/import/constants.hpp"
#include "core/import/import.hpp"
#include "tests/support/model_matchers.hpp"
#include "tests/support/places.hpp"

// TensorFlow's converter wrote these files, and its own schema gave the values expected here.
// So a field that our schema has in the wrong slot shows.
namespace fitscope::test {
namespace {

Model converted(const std::string& name) {
    return accepted(importModel(projectFile("tests/data/tflite/" + name + ".tflite")));
}

Shape listed(const Node& node, std::string_view key) {
    const Attribute* found = node.attribute(key);
    return found != nullptr ? found->integers : Shape();
}

TEST(ConverterFiles, WindowsAndActivationsAreRead) {
    const Model model = converted("dscnn_float_io");
    const Node& conv = model.main().nodes.at(1);
    EXPECT_EQ(conv.type, "CONV_2D");
    EXPECT_EQ(model[conv.outputs[0]].declared.fixedShape(), Shape({1, 25, 5, 32}));
    EXPECT_EQ(listed(conv, "strides"), Shape({2, 2}));
    EXPECT_EQ(conv.text("auto_pad"), "SAME_UPPER");
    EXPECT_EQ(conv.text("activation"), "Relu");
    const Node& pool = model.main().nodes.at(6);
    EXPECT_EQ(pool.text("auto_pad"), "VALID");
    EXPECT_EQ(listed(pool, "kernel_shape"), Shape({25, 5}));
    EXPECT_EQ(listed(pool, "strides"), Shape({25, 5}));
    EXPECT_EQ(model.main().nodes.at(8).attributes.at(0).floats, Numbers({1}));
}

TEST(ConverterFiles, HeightAndWidthAreNotSwapped) {
    const Model model = converted("conv1d_int8");
    EXPECT_EQ(listed(model.main().nodes.at(2), "strides"), Shape({1, 2}));
    EXPECT_EQ(listed(model.main().nodes.at(5), "dilations"), Shape({1, 2}));
}

TEST(ConverterFiles, FlagsAreRead) {
    EXPECT_EQ(converted("conv1d_int8").main().nodes.at(8).integer("keepdims", -1), 0);
    const Model attention = converted("attention_int8");
    EXPECT_EQ(attention.main().nodes.at(0).integer("keepdims", -1), 1);
    EXPECT_EQ(attention.main().nodes.at(17).integer("keepdims", -1), 1);
    EXPECT_EQ(
        converted("resize_nearest_int8").main().nodes.at(1).text("coordinate_transformation_mode"),
        "tf_half_pixel_for_nn");
}

TEST(ConverterFiles, WeightsAndTheirScalesAreRead) {
    const Model model = converted("dscnn_float_io");
    const Value& filter = model[model.main().nodes.at(1).input(1)];
    const Elements weights = readElements(filter).value();
    EXPECT_EQ(Numbers({weights[0], weights[1], weights[2]}), Numbers({-64, 7, -23}));
    EXPECT_EQ(filter.channelScales->axis, 0);
    EXPECT_EQ(filter.channelScales->scales.count, 32);
    const Elements scales = readElements(filter.channelScales->scales).value();
    EXPECT_DOUBLE_EQ(scales[0], 0.0005101910792291164);
    EXPECT_DOUBLE_EQ(scales[31], 0.0004980915109626949);
    EXPECT_EQ(model[model.main().nodes.at(2).input(1)].channelScales->axis, 3);
}

}  // namespace
}  // namespace fitscope::test
