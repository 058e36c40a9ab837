#include "tests/support/tflite_builder.hpp"

#include <algorithm>

#include <tflite_schema_generated.h>

#include "core/import/tflite/codes.hpp"

namespace fitscope::test {
namespace {

using flatbuffers::FlatBufferBuilder;
using flatbuffers::Offset;

// The code that `decode` turns into `wanted`.
template <typename Decode, typename Wanted>
int codeFor(const Decode& decode, const Wanted& wanted, int fallback) {
    for (int code = 0; code < 256; ++code) {
        if (decode(code) == wanted) {
            return code;
        }
    }
    return fallback;
}

std::string wordBytes(const std::vector<std::int32_t>& words) {
    return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(std::int32_t)};
}

Offset<flatbuffers::Vector<std::uint8_t>> writeBytes(FlatBufferBuilder& out,
                                                     const std::string& bytes) {
    return out.CreateVector(std::vector<std::uint8_t>(bytes.begin(), bytes.end()));
}

Offset<flatbuffers::Vector<std::int32_t>> writeShape(FlatBufferBuilder& out, const Shape& shape) {
    return out.CreateVectorScalarCast<std::int32_t>(shape.data(), shape.size());
}

Offset<void> writeOptions(FlatBufferBuilder& out, const TfLiteOptions& options) {
    std::vector<Offset<flatbuffers::String>> texts;
    for (const TfLiteOptions::Field& field : options.fields) {
        const auto* text = std::get_if<std::string>(&field);
        texts.push_back(text == nullptr ? 0 : out.CreateString(*text));
    }
    const flatbuffers::uoffset_t start = out.StartTable();
    for (std::size_t index = 0; index < texts.size(); ++index) {
        const auto slot =
            flatbuffers::FieldIndexToOffset(static_cast<flatbuffers::voffset_t>(index));
        if (const auto* byte = std::get_if<std::int8_t>(&options.fields[index])) {
            out.AddElement(slot, *byte);
        } else if (const auto* word = std::get_if<std::int32_t>(&options.fields[index])) {
            out.AddElement(slot, *word);
        } else {
            out.AddOffset(slot, texts[index]);
        }
    }
    return {out.EndTable(start)};
}

Offset<schema::Tensor> writeTensor(FlatBufferBuilder& out, const TfLiteTensor& tensor) {
    const auto type = static_cast<std::int8_t>(codeFor(tflite::dataTypeOf, tensor.type, 0));
    const std::vector<std::int64_t> zeroPoints(tensor.scales.size(), tensor.zeroPoint);
    const auto scaling = tensor.scales.empty()
                             ? Offset<schema::Scaling>()
                             : schema::CreateScalingDirect(out, nullptr, nullptr, &tensor.scales,
                                                           &zeroPoints, 0, 0, tensor.scaleAxis);
    return schema::CreateTensor(out, writeShape(out, tensor.shape), type, tensor.buffer,
                                out.CreateString(tensor.name), scaling, tensor.variable, 0,
                                writeShape(out, tensor.signature));
}

Offset<schema::OperatorCode> writeCode(FlatBufferBuilder& out, const std::string& type) {
    const int code = codeFor(tflite::operatorName, type, tflite::kCustomOperator);
    return schema::CreateOperatorCode(out, static_cast<std::int8_t>(std::min(code, 127)),
                                      out.CreateString(type), 1, code);
}

}  // namespace

TfLiteOptions convOptions(std::int8_t padding, int stride, std::int8_t activation) {
    return {1, {padding, stride, stride, activation}};
}

TfLiteOptions depthwiseOptions(std::int8_t padding, int stride) {
    return {2, {padding, stride, stride}};
}

TfLiteOptions poolOptions(std::int8_t padding, int stride, int size) {
    return {5, {padding, stride, stride, size, size}};
}

int TfLiteBuilder::tensor(TfLiteTensor tensor) {
    subgraphs_.back().tensors.push_back(std::move(tensor));
    return countOf(subgraphs_.back().tensors) - 1;
}

int TfLiteBuilder::input(TfLiteTensor tensor) {
    return subgraphs_.back().inputs.emplace_back(this->tensor(std::move(tensor)));
}

int TfLiteBuilder::output(int tensor) {
    return subgraphs_.back().outputs.emplace_back(tensor);
}

int TfLiteBuilder::buffer(std::string bytes) {
    buffers_.push_back(std::move(bytes));
    return countOf(buffers_) - 1;
}

int TfLiteBuilder::weights(const Shape& shape, DataType type) {
    return tensor({"", shape, type, buffer(std::string(storageBytes(shape, type), '\1'))});
}

int TfLiteBuilder::integers(const std::vector<std::int32_t>& list, Shape shape) {
    return tensor({"", shape.empty() ? Shape{countOf(list)} : std::move(shape), DataType::Int32,
                   buffer(wordBytes(list))});
}

int TfLiteBuilder::op(const std::string& type, const std::vector<int>& inputs, TfLiteTensor output,
                      const TfLiteOptions& options) {
    const int made = tensor(std::move(output));
    opWithOutputs(type, inputs, {made}, options);
    return made;
}

void TfLiteBuilder::opWithOutputs(const std::string& type, const std::vector<int>& inputs,
                                  const std::vector<int>& outputs, const TfLiteOptions& options,
                                  const std::string& customOptions) {
    subgraphs_.back().calls.push_back({type, inputs, outputs, options, customOptions});
}

void TfLiteBuilder::offlinePlan(std::vector<std::int32_t> offsets) {
    offsets.insert(offsets.begin(), {1, countOf(subgraphs_), countOf(offsets)});
    planBuffer_ = buffer(wordBytes(offsets));
}

std::string TfLiteBuilder::bytes() const {
    FlatBufferBuilder out;
    std::vector<Offset<schema::Buffer>> buffers;
    buffers.reserve(buffers_.size());
    for (const std::string& bytes : buffers_) {
        buffers.push_back(schema::CreateBuffer(out, writeBytes(out, bytes)));
    }
    std::vector<Offset<schema::OperatorCode>> codes;
    std::vector<Offset<schema::Subgraph>> subgraphs;
    for (const Subgraph& subgraph : subgraphs_) {
        std::vector<Offset<schema::Tensor>> tensors;
        tensors.reserve(subgraph.tensors.size());
        for (const TfLiteTensor& tensor : subgraph.tensors) {
            tensors.push_back(writeTensor(out, tensor));
        }
        std::vector<Offset<schema::Operator>> operators;
        for (const Call& call : subgraph.calls) {
            codes.push_back(writeCode(out, call.type));
            operators.push_back(schema::CreateOperator(
                out, countOf(codes) - 1, out.CreateVector(call.inputs),
                out.CreateVector(call.outputs), static_cast<schema::Options>(call.options.tag),
                writeOptions(out, call.options),
                call.customOptions.empty() ? 0 : writeBytes(out, call.customOptions)));
        }
        subgraphs.push_back(schema::CreateSubgraphDirect(out, &tensors, &subgraph.inputs,
                                                         &subgraph.outputs, &operators));
    }
    std::vector<Offset<schema::Metadata>> metadata;
    if (planBuffer_ != 0) {
        metadata.push_back(
            schema::CreateMetadataDirect(out, "OfflineMemoryAllocation", planBuffer_));
    }
    schema::FinishModelBuffer(out, schema::CreateModelDirect(out, 3, &codes, &subgraphs, nullptr,
                                                             &buffers, nullptr, &metadata));
    return {reinterpret_cast<const char*>(out.GetBufferPointer()), out.GetSize()};
}

}  // namespace fitscope::test
