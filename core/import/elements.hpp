#pragma once

#include <memory>
#include <string_view>

#include "core/graph/model.hpp"

namespace fitscope {

// Reads little-endian elements, as both formats store them. Null for a type that is not folded,
// or if there are too few bytes.
[[nodiscard]] std::shared_ptr<const Numbers> decodeElements(std::string_view bytes, DataType type,
                                                            std::int64_t count);
[[nodiscard]] double elementAt(std::string_view bytes, DataType type, std::int64_t index);
[[nodiscard]] std::uint64_t littleEndian(std::string_view bytes);
// The low `width` bits, and at least a byte: ONNX packs narrower elements into one itself.
void appendLittleEndian(std::string& bytes, std::uint64_t bits, int width);
// `length` bytes of a seekable stream. Rejects a file that is too short.
[[nodiscard]] std::string readAt(std::istream& stream, Bytes offset, Bytes length);
[[noreturn]] void rejectAsDamaged();

}  // namespace fitscope
