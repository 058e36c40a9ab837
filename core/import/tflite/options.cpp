#include "core/import/tflite/options.hpp"

#include <algorithm>
#include <array>

#include <flatbuffers/flexbuffers.h>

#include "core/base/rejection.hpp"

namespace fitscope::tflite {
namespace {

using Attributes = std::vector<Attribute>;
using schema::Options;

Attribute numberOption(std::string name, std::int64_t number) {
    return {.name = std::move(name), .integers = {number}};
}

Attribute flagOption(std::string name, bool set) {
    return numberOption(std::move(name), set ? 1 : 0);
}

Attribute textOption(std::string name, std::string text) {
    return {.name = std::move(name), .text = std::move(text)};
}

Attribute bodyOption(std::string name, int body) {
    if (body < 1) {
        reject("it calls subgraph {}", body);
    }
    return {.name = std::move(name), .body = body};
}

Attribute stepsOption(std::string name, Shape steps) {
    if (std::ranges::min(steps) < 1) {
        reject("its {} must be at least 1, not {}", name, formatShape(steps));
    }
    return {.name = std::move(name), .integers = std::move(steps)};
}

template <typename Table>
Attribute activationOption(const Table& options) {
    constexpr std::array kNames = {"", "Relu", "Clip", "Relu6", "Tanh", "Sign"};
    const auto code = static_cast<std::uint8_t>(options.activation());
    return textOption("activation", code < kNames.size() ? kNames[code] : "Activation");
}

template <typename Table>
Attributes windowOptions(const Table& options, Attributes others = {}) {
    Shape strides = {options.stride_h(), options.stride_w()};
    Shape dilations = {1, 1};
    if constexpr (requires { options.dilation_h(); }) {
        dilations = {options.dilation_h(), options.dilation_w()};
    }
    if constexpr (requires { options.stride_d(); }) {
        strides.insert(strides.begin(), options.stride_d());
        dilations.insert(dilations.begin(), options.dilation_d());
    }
    others.insert(others.end(),
                  {textOption("auto_pad", options.padding() == 0 ? "SAME_UPPER" : "VALID"),
                   stepsOption("strides", strides), stepsOption("dilations", dilations),
                   activationOption(options)});
    return others;
}

template <typename Table>
Attributes resizeOptions(const Table& options, bool linear) {
    std::string coordinates = options.align_corners() ? "align_corners" : "asymmetric";
    if (options.half_pixel()) {
        const char* centred = linear ? "half_pixel" : "tf_half_pixel_for_nn";
        coordinates = options.align_corners() ? "aligned_half_pixel" : centred;
    }
    return {textOption("mode", linear ? "linear" : "nearest"),
            textOption("coordinate_transformation_mode", coordinates),
            textOption("nearest_mode", options.align_corners() ? "round_prefer_ceil" : "floor")};
}

Attributes maskOptions(const schema::StridedSliceOptions& options) {
    return {numberOption("begin_mask", options.begin_mask()),
            numberOption("end_mask", options.end_mask()),
            numberOption("ellipsis_mask", options.ellipsis_mask()),
            numberOption("new_axis_mask", options.new_axis_mask()),
            numberOption("shrink_axis_mask", options.shrink_axis_mask()),
            flagOption("offset", options.offset())};
}

Attributes numberedOptions(Options kind, const schema::NumberOptions& options) {
    switch (kind) {
        case Options::Gather:
            return {numberOption("axis", options.first()),
                    numberOption("batch_dims", options.second())};
        case Options::OneHot:
            return {numberOption("axis", options.first())};
        case Options::Pack:
        case Options::Unpack:
            return {numberOption("axis", options.second())};
        case Options::If:
            return {bodyOption("then", options.first()), bodyOption("else", options.second())};
        case Options::While:
            return {bodyOption("cond", options.first()), bodyOption("body", options.second())};
        case Options::CallOnce:
            return {bodyOption("init", options.first())};
        default:
            return {numberOption("blocksize", options.first())};
    }
}

Attributes builtinOptions(const schema::Operator& op, Allowance& allowance) {
    switch (op.options_type()) {
        case Options::Conv:
            return windowOptions(*op.options_as_Conv());
        case Options::Depthwise:
            return windowOptions(*op.options_as_Depthwise());
        case Options::VolumeConv:
            return windowOptions(*op.options_as_VolumeConv());
        case Options::TransposeConv:
            return windowOptions(*op.options_as_TransposeConv());
        case Options::Pool: {
            const schema::PoolOptions& pool = *op.options_as_Pool();
            return windowOptions(pool,
                                 {stepsOption("kernel_shape", {pool.height(), pool.width()})});
        }
        case Options::Dense:
            return {activationOption(*op.options_as_Dense()),
                    flagOption("keepdims", op.options_as_Dense()->keep_axes())};
        case Options::Concat:
            return {activationOption(*op.options_as_Concat()),
                    numberOption("axis", op.options_as_Concat()->axis())};
        case Options::Add:
        case Options::Sub:
        case Options::Mul:
        case Options::Div:
            return {activationOption(*static_cast<const schema::ArithmeticOptions*>(op.options()))};
        case Options::Softmax:
            return {{.name = "beta", .floats = {op.options_as_Softmax()->factor()}}};
        case Options::LeakyRelu:
            return {{.name = "alpha", .floats = {op.options_as_LeakyRelu()->factor()}}};
        case Options::Bilinear:
            return resizeOptions(*op.options_as_Bilinear(), true);
        case Options::Nearest:
            return resizeOptions(*op.options_as_Nearest(), false);
        case Options::Reshape:
            return {{"shape", integersOf(op.options_as_Reshape()->items(), allowance)}};
        case Options::Squeeze:
            return {{"axes", integersOf(op.options_as_Squeeze()->items(), allowance)}};
        case Options::Reduce:
            return {flagOption("keepdims", op.options_as_Reduce()->first())};
        case Options::BatchMatMul:
            return {flagOption("transA", op.options_as_BatchMatMul()->first()),
                    flagOption("transB", op.options_as_BatchMatMul()->second())};
        case Options::StridedSlice:
            return maskOptions(*op.options_as_StridedSlice());
        case Options::SequenceLstm:
            return {flagOption("time_major", op.options_as_SequenceLstm()->time_major())};
        case Options::Handle:
            return {textOption("container", textOf(op.options_as_Handle()->container(), allowance)),
                    textOption("shared_name",
                               textOf(op.options_as_Handle()->shared_name(), allowance))};
        case Options::SpaceToDepth:
        case Options::DepthToSpace:
        case Options::Gather:
        case Options::OneHot:
        case Options::Pack:
        case Options::Unpack:
        case Options::If:
        case Options::While:
        case Options::CallOnce:
            return numberedOptions(op.options_type(),
                                   *static_cast<const schema::NumberOptions*>(op.options()));
        default:
            return {};
    }
}

// An operator without its options table takes every option as zero.
Attributes defaultOptions(const Node& node) {
    if (node.type.starts_with("RESIZE_")) {
        return {textOption("mode", node.type == "RESIZE_BILINEAR" ? "linear" : "nearest"),
                textOption("coordinate_transformation_mode", "asymmetric"),
                textOption("nearest_mode", "floor")};
    }
    if (listsWord("IF WHILE CALL_ONCE", node.type)) {
        reject("it names no subgraph");
    }
    return node.type == "CONCATENATION" ? Attributes{numberOption("axis", 0)} : Attributes();
}

Attributes detectionOptions(const flatbuffers::Vector<std::uint8_t>* bytes, Allowance& allowance) {
    constexpr std::uint32_t kLongest = 1024;
    if (lengthOf(bytes) == 0 || bytes->size() > kLongest) {
        reject("its options are damaged");
    }
    allowance.addBytes(bytes->size());
    // A copy is aligned, and its ending stops a key that lacks one.
    std::vector<std::uint8_t> copy(bytes->begin(), bytes->end());
    copy.push_back(0);
    std::vector<std::uint8_t> visited;
    if (!flexbuffers::VerifyBuffer(copy.data(), bytes->size(), &visited)) {
        reject("its options are damaged");
    }
    const flexbuffers::Map map = flexbuffers::GetRoot(copy.data(), bytes->size()).AsMap();
    Attributes attributes;
    for (const char* key :
         {"max_detections", "max_classes_per_detection", "num_classes", "detections_per_class"}) {
        if (map[key].IsIntOrUint()) {
            attributes.push_back(numberOption(key, map[key].AsInt64()));
        }
    }
    return attributes;
}

}  // namespace

void readOptions(const schema::Operator& stored, Node& node, Allowance& allowance) {
    if (node.type == "TFLite_Detection_PostProcess") {
        node.attributes = detectionOptions(stored.custom_options(), allowance);
    } else if (node.domain == "tflite") {
        node.attributes =
            stored.options() == nullptr ? Attributes() : builtinOptions(stored, allowance);
        if (node.attributes.empty()) {
            node.attributes = defaultOptions(node);
        }
        if (stored.custom_options() != nullptr) {
            node.attributes.push_back({"custom_options"});
        }
    }
    std::erase_if(node.attributes, [](const Attribute& attribute) {
        return attribute.name == "activation" && attribute.text.empty();
    });
    allowance.addRecords(node.attributes.size());
}

}  // namespace fitscope::tflite
