#include "core/write/tflite_file.hpp"

#include <algorithm>
#include <array>

#include "core/base/rejection.hpp"
#include "core/import/elements.hpp"

namespace fitscope::write {
namespace {

FieldLayout listIn(int slot, int width, int alignment = 0) {
    return {slot, FlatField::Kind::List, width, std::max(width, alignment)};
}

FieldLayout textIn(int slot) {
    return {slot, FlatField::Kind::Text};
}

FieldLayout tablesIn(int slot, const TableLayout& layout) {
    return {.slot = slot, .kind = FlatField::Kind::Tables, .table = &layout};
}

FieldLayout refusedIn(int slot, std::string_view what) {
    return {.slot = slot, .kind = FlatField::Kind::Refused, .refusal = what};
}

TableLayout optionsLayout(int type) {
    // How many fields each kind of options has, from kind 1 on.
    static constexpr std::array kFieldCounts = {
        7, 7, 3, 1, 6, 3, 2, 5, 1, 2, 2, 1, 4, 5, 4, 1, 1, 3, 1, 1, 1, 0, 2, 0, 0, 0,
        1, 2, 1, 1, 3, 6, 0, 0, 1, 0, 2, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 5, 1, 0, 0,
        0, 0, 1, 0, 1, 4, 2, 0, 1, 0, 0, 2, 0, 0, 0, 0, 6, 4, 6, 0, 0, 2, 1, 0, 1, 0,
        1, 1, 0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 2, 1, 0, 0, 0, 0, 0, 0, 3, 2, 1, 0,
        0, 8, 3, 0, 0, 0, 2, 0, 0, 2, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0};
    static const std::map<int, std::vector<FieldLayout>> kPointers = {
        {3, {listIn(1, 4), listIn(2, 4)}},  // CONCAT_EMBEDDINGS
        {17, {listIn(0, 4)}},               // RESHAPE
        {30, {listIn(0, 4)}},               // SQUEEZE
        {111, {textIn(0), textIn(1)}},      // VAR_HANDLE
        {115, {listIn(0, 4)}},              // BUCKETIZE
    };
    const bool known = type >= 1 && type <= countOf(kFieldCounts);
    return {"operator options", known ? kFieldCounts.at(type - 1) : 0,
            kPointers.contains(type) ? kPointers.at(type) : std::vector<FieldLayout>()};
}

const TableLayout& modelLayout() {
    using FieldKind = FlatField::Kind;
    static const TableLayout kScaling = {
        "quantization",
        scaling_slot::Count,
        {listIn(scaling_slot::Min, 4), listIn(scaling_slot::Max, 4), listIn(scaling_slot::Scale, 4),
         listIn(scaling_slot::ZeroPoint, 8),
         refusedIn(scaling_slot::Details, "custom or blockwise quantization")}};
    static const TableLayout kVariant = {"variant types", 3, {listIn(0, 4)}};
    static const TableLayout kTensor = {
        "tensors",
        tensor_slot::Count,
        {listIn(tensor_slot::Lengths, 4),
         textIn(tensor_slot::Name),
         {.slot = tensor_slot::Scaling, .kind = FieldKind::Table, .table = &kScaling},
         refusedIn(tensor_slot::Sparsity, "sparse weights"),
         listIn(tensor_slot::Signature, 4),
         tablesIn(tensor_slot::Variants, kVariant)}};
    static const TableLayout kOperator = {
        "operators",
        operator_slot::Count,
        {listIn(operator_slot::Inputs, 4),
         listIn(operator_slot::Outputs, 4),
         {.slot = operator_slot::Options, .kind = FieldKind::Table, .choose = optionsLayout},
         listIn(operator_slot::Custom, 1, kBufferAlignment),
         listIn(operator_slot::Mutating, 1),
         listIn(operator_slot::Intermediates, 4),
         refusedIn(operator_slot::LaterOptions, "options of a StableHLO operator")}};
    static const TableLayout kGraph = {
        "subgraphs",
        graph_slot::Count,
        {tablesIn(graph_slot::Tensors, kTensor), listIn(graph_slot::Inputs, 4),
         listIn(graph_slot::Outputs, 4), tablesIn(graph_slot::Operators, kOperator),
         textIn(graph_slot::Name)}};
    static const TableLayout kCode = {
        "operator codes", code_slot::Count, {textIn(code_slot::Custom)}};
    static const TableLayout kBuffer = {
        "buffers", buffer_slot::Count, {listIn(buffer_slot::Data, 1, kBufferAlignment)}};
    static const TableLayout kEntry = {
        "named entries", entry_slot::Count, {textIn(entry_slot::Name)}};
    static const TableLayout kSignature = {
        "signatures",
        signature_slot::Count,
        {tablesIn(signature_slot::Inputs, kEntry), tablesIn(signature_slot::Outputs, kEntry),
         textIn(signature_slot::Key), textIn(signature_slot::Tag)}};
    static const TableLayout kExternal = {"external buffers"};
    static const TableLayout kModel = {
        "model",
        model_slot::Count,
        {tablesIn(model_slot::Codes, kCode), tablesIn(model_slot::Subgraphs, kGraph),
         textIn(model_slot::Description), tablesIn(model_slot::Buffers, kBuffer),
         listIn(model_slot::MetadataBuffers, 4), tablesIn(model_slot::Metadata, kEntry),
         tablesIn(model_slot::Signatures, kSignature),
         tablesIn(model_slot::ExternalGroups, kExternal),
         tablesIn(model_slot::ExternalBuffers, kExternal)}};
    return kModel;
}

// These hold places in the file, or numbers of its tensors and buffers.
void refusePlaces(const FlatTable& model) {
    for (const FlatTable& buffer : model.tables(model_slot::Buffers)) {
        if (buffer.number(buffer_slot::Offset, 8) > 1) {
            reject("it has weights stored behind the flatbuffer, which cannot be carried over");
        }
    }
    for (const FlatTable& graph : model.tables(model_slot::Subgraphs)) {
        for (const FlatTable& op : graph.tables(graph_slot::Operators)) {
            if (op.number(operator_slot::LargeOffset, 8) > 1) {
                reject("it has options stored behind the flatbuffer, which cannot be carried over");
            }
        }
    }
    for (const FlatTable& entry : model.tables(model_slot::Metadata)) {
        if (entry.bytes(entry_slot::Name) == "COMPRESSION_METADATA") {
            reject(
                "it has compressed weights, which cannot be carried over. Compress it afterwards");
        }
    }
}

// A zip behind a model counts its offsets from the start of the whole file.
std::string movedZip(std::string zip, Bytes from, Bytes to) {
    constexpr Bytes kEndBytes = 22;
    constexpr Bytes kEntryBytes = 46;
    const auto numberAt = [&](Bytes at, int width) {
        return static_cast<Bytes>(littleEndian(std::string_view(zip).substr(at, width)));
    };
    const auto move = [&](Bytes at) {
        std::string moved;
        appendLittleEndian(moved, numberAt(at, 4) + to - from, 32);
        zip.replace(at, moved.size(), moved);
    };
    const auto end = static_cast<Bytes>(zip.rfind("PK\5\6"));
    if (end < 0 || end + kEndBytes > std::ssize(zip) ||
        numberAt(end + 16, 4) + numberAt(end + 12, 4) != from + end ||
        numberAt(end + 16, 4) < from) {
        return zip;
    }
    for (Bytes at = numberAt(end + 16, 4) - from; at + kEntryBytes <= end;
         at += kEntryBytes + numberAt(at + 28, 2) + numberAt(at + 30, 2) + numberAt(at + 32, 2)) {
        move(at + 42);
    }
    move(end + 16);
    return zip;
}

}  // namespace

TfLiteFile readTfLiteFile(std::string_view content) {
    FlatFile file = readFlatFile(content, modelLayout());
    refusePlaces(file.root);
    const std::size_t start = std::min(content.find_first_not_of('\0', file.end), content.size());
    return {std::move(file.root), std::string(content.substr(start)), static_cast<Bytes>(start)};
}

std::string bytesOf(const TfLiteFile& file) {
    const std::string bytes = writeFlatFile(file.model, "TFL3");
    return bytes + movedZip(file.trailer, file.trailerStart, std::ssize(bytes));
}

}  // namespace fitscope::write
