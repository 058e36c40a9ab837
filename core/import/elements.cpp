#include "core/import/elements.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "core/base/ranges.hpp"
#include "core/base/rejection.hpp"

namespace fitscope {
namespace {

double halfToDouble(std::uint64_t bits) {
    const int exponent = static_cast<int>((bits >> 10) & 0x1F);
    const auto fraction = static_cast<double>(bits & 0x3FF);
    double size =
        exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
    if (exponent == 0x1F) {
        size = fraction == 0 ? std::numeric_limits<double>::infinity() : std::nan("");
    }
    return (bits & 0x8000) != 0 ? -size : size;
}

double elementFromBits(std::uint64_t bits, DataType type) {
    switch (type) {
        case DataType::Float64:
            return std::bit_cast<double>(bits);
        case DataType::Float32:
            return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
        case DataType::BFloat16:
            return std::bit_cast<float>(static_cast<std::uint32_t>(bits << 16));
        case DataType::Float16:
            return halfToDouble(bits);
        default:
            break;
    }
    const int unused = 64 - bitWidth(type);
    using enum DataType;
    return isOneOf(type, {Int2, Int4, Int8, Int16, Int32, Int64})
               ? static_cast<double>(static_cast<std::int64_t>(bits << unused) >> unused)
               : static_cast<double>((bits << unused) >> unused);
}

}  // namespace

std::uint64_t littleEndian(std::string_view bytes) {
    std::uint64_t bits = 0;
    for (std::size_t index = bytes.size(); index > 0; --index) {
        bits = (bits << 8) | static_cast<unsigned char>(bytes[index - 1]);
    }
    return bits;
}

void appendLittleEndian(std::string& bytes, std::uint64_t bits, int width) {
    for (int shift = 0; shift < std::clamp(width, 8, 64); shift += 8) {
        bytes.push_back(static_cast<char>(bits >> shift));
    }
}

double elementAt(std::string_view bytes, DataType type, std::int64_t index) {
    const int width = bitWidth(type);
    const std::int64_t bit = index * width;
    return elementFromBits(littleEndian(bytes.substr(bit / 8, ceilDivide(width, 8))) >> (bit % 8),
                           type);
}

std::shared_ptr<const Numbers> decodeElements(std::string_view bytes, DataType type,
                                              std::int64_t count) {
    const bool readable = isFloat(type) || isInteger(type) || type == DataType::Bool;
    if (!readable || static_cast<Bytes>(bytes.size()) < storageBytes({&count, 1}, type)) {
        return nullptr;
    }
    Numbers numbers(count);
    for (std::int64_t index = 0; index < count; ++index) {
        numbers[index] = elementAt(bytes, type, index);
    }
    return std::make_shared<const Numbers>(std::move(numbers));
}

std::string readAt(std::istream& stream, Bytes offset, Bytes length) {
    std::string bytes(length, '\0');
    stream.clear();
    if (!stream.seekg(offset) || !stream.read(bytes.data(), length)) {
        rejectAsDamaged();
    }
    return bytes;
}

void rejectAsDamaged() {
    reject("it is cut short or damaged. Download or export it again");
}

}  // namespace fitscope
