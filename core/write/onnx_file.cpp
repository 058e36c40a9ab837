#include "core/write/onnx_file.hpp"

#include <algorithm>
#include <map>

#include <google/protobuf/io/coded_stream.h>

#include "core/base/encoding.hpp"
#include "core/base/limits.hpp"
#include "core/base/rejection.hpp"
#include "core/import/elements.hpp"
#include "core/import/onnx/wire.hpp"

namespace fitscope::write {
namespace {

// The tag and the length in front of a field of bytes.
std::string headerOf(int field, Bytes length) {
    using Output = google::protobuf::io::CodedOutputStream;
    std::array<std::uint8_t, 16> bytes = {};
    std::uint8_t* end = Output::WriteVarint64ToArray(
        length,
        Output::WriteTagToArray((static_cast<std::uint32_t>(field) << 3U) | 2U, bytes.data()));
    return {bytes.data(), end};
}

struct Initializer {
    Range field;  // With its tag.
    Range place;
    std::string name;
    bool external = false;
};

// Where the graph and its initializers lie.
struct Outline {
    Range graphField;
    Range graph;
    std::vector<Initializer> initializers;
};

Initializer outlineInitializer(Wire& wire) {
    Initializer found{.field = {wire.fieldStart()}};
    found.place = wire.readMessage([&](int field) {
        if (field == onnx::TensorProto::kNameFieldNumber) {
            found.name = wire.readText();
        } else if (field == onnx::TensorProto::kDataLocationFieldNumber) {
            found.external = wire.readInteger() == onnx::TensorProto::EXTERNAL;
        }
    });
    found.field.end = found.place.end;
    return found;
}

Outline outlineOf(const Model& model) {
    Result<std::ifstream> stream = openFile(model.path);
    if (!stream || stampOf(model.path) != model.stamp) {
        reject("{}", changedSinceOpened(model.path).value().cause);
    }
    Allowance allowance({});
    Wire wire(*stream, model.stamp.size, allowance);
    Outline outline;
    wire.readFields([&](int field) {
        if (field != onnx::ModelProto::kGraphFieldNumber) {
            return;
        }
        if (!outline.graph.empty()) {
            reject("its graph is stored in several pieces, which cannot be carried over");
        }
        outline.graphField.begin = wire.fieldStart();
        outline.graph = wire.readMessage([&](int inner) {
            if (inner == onnx::GraphProto::kInitializerFieldNumber) {
                outline.initializers.push_back(outlineInitializer(wire));
            }
        });
        outline.graphField.end = outline.graph.end;
    });
    return outline;
}

template <typename Message>
void parseInto(Message& message, const std::string& bytes) {
    if (!message.ParseFromString(bytes)) {
        rejectAsDamaged();
    }
}

}  // namespace

OnnxFile::OnnxFile(const Model& model) : model_(model) {
    const Outline outline = outlineOf(model);
    parseInto(rest_, readOriginal(model, {0, outline.graphField.begin}) +
                         readOriginal(model, {outline.graphField.end, model.stamp.size}));
    std::map<std::string_view, const Value*> elsewhere;
    for (const Value& value : model.values) {
        if (value.payload && value.payload->file != model.path) {
            elsewhere.emplace(value.name, &value);
        }
    }
    std::string others;
    Bytes position = outline.graph.begin;
    for (const Initializer& each : outline.initializers) {
        if (each.field.begin > position) {
            others += readOriginal(model, {position, each.field.begin});
        }
        position = each.field.end;
        const auto external =
            each.external ? elsewhere.extract(each.name) : decltype(elsewhere)::node_type();
        addInitializer(each.place, external ? external.mapped() : nullptr);
    }
    parseInto(graph_, others + readOriginal(model, {position, outline.graph.end}));
    if (!elsewhere.empty()) {
        reject(
            "the constant '{}' lies in another file and is no initializer of the main graph, so "
            "it cannot be carried over",
            shortened(std::string(elsewhere.begin()->first)));
    }
}

void OnnxFile::addInitializer(Range place, const Value* external) {
    constexpr int kField = onnx::GraphProto::kInitializerFieldNumber;
    if (external == nullptr) {
        initializers_.append(headerOf(kField, place.size()));
        initializers_.append(model_.path, model_.stamp, place);
        return;
    }
    const Payload& data = external->payload.value();
    onnx::TensorProto tensor;
    parseInto(tensor, readOriginal(model_, place));
    tensor.clear_external_data();
    tensor.clear_data_location();
    const std::string start =
        tensor.SerializeAsString() + headerOf(onnx::TensorProto::kRawDataFieldNumber, data.length);
    initializers_.append(headerOf(kField, std::ssize(start) + data.length) + start);
    initializers_.append(data.file, data.stamp, {data.offset, data.offset + data.length});
}

std::int64_t OnnxFile::opset() const {
    const auto own = std::ranges::find_if(rest_.opset_import(), [](const auto& entry) {
        return entry.domain().empty() || entry.domain() == "ai.onnx";
    });
    if (own == rest_.opset_import().end()) {
        reject("it does not import ONNX's own operators");
    }
    return own->version();
}

Patchwork OnnxFile::content() const {
    std::string structure = graph_.SerializeAsString();
    const Bytes length = initializers_.size() + std::ssize(structure);
    Patchwork whole;
    whole.append(rest_.SerializeAsString() + headerOf(onnx::ModelProto::kGraphFieldNumber, length));
    whole.append(initializers_);
    whole.append(std::move(structure));
    if (whole.size() > limits::kModelFileBytes) {
        reject("with its weights it would be over the limit of 2 GiB for a model file");
    }
    return whole;
}

}  // namespace fitscope::write
