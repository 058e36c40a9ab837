#pragma once

#include "core/write/flat_table.hpp"

// A whole .tflite file, with the places of its fields.
namespace fitscope::write {

// NOLINTBEGIN(performance-enum-size)
namespace model_slot {
enum : int {
    Version,
    Codes,
    Subgraphs,
    Description,
    Buffers,
    MetadataBuffers,
    Metadata,
    Signatures,
    ExternalGroups,
    ExternalBuffers,
    Count
};
}
namespace graph_slot {
enum : int { Tensors, Inputs, Outputs, Operators, Name, Debug, Count };
}
namespace tensor_slot {
enum : int {
    Lengths,
    Type,
    Buffer,
    Name,
    Scaling,
    IsVariable,
    Sparsity,
    Signature,
    HasRank,
    Variants,
    ExternalBuffer,
    Count
};
}
namespace scaling_slot {
enum : int { Min, Max, Scale, ZeroPoint, DetailsType, Details, Axis, Count };
}
namespace operator_slot {
enum : int {
    Code,
    Inputs,
    Outputs,
    OptionsType,
    Options,
    Custom,
    CustomFormat,
    Mutating,
    Intermediates,
    LargeOffset,
    LargeSize,
    LaterOptionsType,
    LaterOptions,
    Debug,
    Count
};
}
namespace code_slot {
enum : int { OldCode, Custom, Version, Code, Count };
}
namespace buffer_slot {
enum : int { Data, Offset, Size, Count };
}
// Of a metadata entry, and of a signature's input or output.
namespace entry_slot {
enum : int { Name, Index, Count };
}
namespace signature_slot {
enum : int { Inputs, Outputs, Key, Tag, Subgraph, Count };
}
// NOLINTEND(performance-enum-size)

struct TfLiteFile {
    FlatTable model;
    std::string trailer;  // What follows the flatbuffer: a zip of labels and the like.
    Bytes trailerStart = 0;
};

// Rejects, by name, what could not be written again.
[[nodiscard]] TfLiteFile readTfLiteFile(std::string_view content);
[[nodiscard]] std::string bytesOf(const TfLiteFile& file);

}  // namespace fitscope::write
