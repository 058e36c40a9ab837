#include "core/import/constants.hpp"

#include <bit>

#include "core/base/encoding.hpp"
#include "core/base/files.hpp"
#include "core/base/patchwork.hpp"
#include "core/import/elements.hpp"
#include "core/import/onnx/typed_fields.hpp"

namespace fitscope {
namespace {

// Folded numbers are doubles, so narrow floats come back as float32.
Elements packedNumbers(const Numbers& numbers, DataType type) {
    Elements elements{type, countOf(numbers)};
    if (type != DataType::Float64 && isFloat(type)) {
        elements.type = DataType::Float32;
    } else if (bitWidth(type) < 8) {
        elements.type = DataType::Int8;
    }
    for (const double number : numbers) {
        auto bits = std::bit_cast<std::uint64_t>(number);
        if (elements.type == DataType::Float32) {
            bits = std::bit_cast<std::uint32_t>(static_cast<float>(number));
        } else if (elements.type != DataType::Float64) {
            constexpr auto kLargest = static_cast<double>(kUnlimited);
            bits = static_cast<std::int64_t>(std::clamp(number, -kLargest, kLargest));
        }
        appendLittleEndian(elements.bytes, bits, bitWidth(elements.type));
    }
    return elements;
}

}  // namespace

double Elements::operator[](std::int64_t index) const {
    return elementAt(bytes, type, index);
}

Result<Elements> readElements(const Payload& payload) {
    const Range place = {payload.offset, payload.offset + payload.length};
    Patchwork inFileAlone;
    inFileAlone.append(payload.file, payload.stamp, place);
    Result<std::string> bytes =
        payload.unwritten ? payload.unwritten->read(place) : inFileAlone.readAll();
    if (!bytes) {
        return errorOf(bytes);
    }
    Elements elements{payload.type, payload.count, std::move(*bytes)};
    if (payload.encoding == Payload::Encoding::OnnxTensor) {
        elements.bytes = typedFieldBytes(elements.bytes, payload.type);
    }
    if (std::ssize(elements.bytes) != storageBytes({&payload.count, 1}, payload.type)) {
        return inFile({"a constant in it is sparse, compressed or cut short"}, payload.file);
    }
    return elements;
}

Result<Elements> readElements(const Value& constant) {
    if (constant.payload) {
        return readElements(*constant.payload);
    }
    if (constant.numbers) {
        return packedNumbers(*constant.numbers, constant.type);
    }
    if (constant.constant && constant.shape && elementCount(*constant.shape) == 0) {
        return Elements{constant.type};
    }
    return badInput("the file does not hold the numbers of '{}'", shortened(constant.name));
}

}  // namespace fitscope
