#include "core/import/onnx/typed_fields.hpp"

#include <bit>

#include <onnx/onnx_pb.h>

#include "core/import/elements.hpp"

namespace fitscope {

std::string typedFieldBytes(const std::string& message, DataType type) {
    onnx::TensorProto tensor;
    std::string bytes;
    if (!tensor.ParseFromString(message)) {
        return bytes;
    }
    for (const float number : tensor.float_data()) {
        appendLittleEndian(bytes, std::bit_cast<std::uint32_t>(number), 32);
    }
    for (const double number : tensor.double_data()) {
        appendLittleEndian(bytes, std::bit_cast<std::uint64_t>(number), 64);
    }
    const auto appendIntegers = [&](const auto& field) {
        for (const auto integer : field) {
            appendLittleEndian(bytes, static_cast<std::uint64_t>(integer), bitWidth(type));
        }
    };
    appendIntegers(tensor.int32_data());
    appendIntegers(tensor.int64_data());
    appendIntegers(tensor.uint64_data());
    return bytes;
}

}  // namespace fitscope
