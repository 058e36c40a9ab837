#include "core/run/arrays.hpp"

#include <algorithm>
#include <array>

#include "core/base/encoding.hpp"
#include "core/base/files.hpp"
#include "core/base/limits.hpp"
#include "core/base/sizes.hpp"
#include "core/base/text.hpp"
#include "core/graph/storage.hpp"
#include "core/import/elements.hpp"

namespace fitscope {
namespace {

constexpr std::string_view kNpyMagic = "\x93NUMPY";
constexpr Bytes kLargestNpy = kGiB;

using Spelling = std::pair<std::string_view, DataType>;
constexpr auto kNpyTypes = std::to_array<Spelling>({{"f4", DataType::Float32},
                                                    {"f8", DataType::Float64},
                                                    {"f2", DataType::Float16},
                                                    {"i1", DataType::Int8},
                                                    {"u1", DataType::UInt8},
                                                    {"i2", DataType::Int16},
                                                    {"i4", DataType::Int32},
                                                    {"i8", DataType::Int64},
                                                    {"b1", DataType::Bool}});

// What lies between `open` and `close` after a key of the header's dictionary.
std::string_view fieldOf(std::string_view header, std::string_view key, char open, char close) {
    const std::size_t colon = header.find(':', header.find(key));
    const std::size_t start = header.find(open, colon);
    return start == std::string::npos
               ? ""
               : header.substr(start + 1, header.find(close, start + 1) - start - 1);
}

Result<Array> arrayFromHeader(std::string_view header) {
    const std::string_view descr = fieldOf(header, "'descr'", '\'', '\'');
    const auto* known =
        std::ranges::find(kNpyTypes, descr.substr(descr.empty() ? 0 : 1), &Spelling::first);
    if (known == kNpyTypes.end() || descr[0] == '>' || !mentions(header, "'shape'")) {
        return badInput("its type '{}' is no little-endian number; save it with astype('float32')",
                        shortened(descr));
    }
    Array array{.type = known->second};
    for (const std::string_view part : split(fieldOf(header, "'shape'", '(', ')'), ',')) {
        const std::optional<std::int64_t> length = parseInteger(trimmed(part));
        if (!trimmed(part).empty() &&
            (length.value_or(-1) < 0 || countOf(array.shape) == limits::kRank)) {
            return badInput("its shape cannot be read");
        }
        if (length) {
            array.shape.push_back(*length);
        }
    }
    return array;
}

// NumPy saves a transposed array with its first axis innermost.
void reverseAxes(Array& array) {
    const Bytes size = bitWidth(array.type) / 8;
    const Shape strides = storedStrides({.shape = array.shape});
    const std::string old = array.bytes;
    for (std::int64_t index = 0; index < elementCount(array.shape); ++index) {
        std::int64_t target = 0;
        std::int64_t rest = index;
        for (std::size_t axis = 0; axis < strides.size(); rest /= array.shape[axis++]) {
            target += rest % array.shape[axis] * strides[axis];
        }
        std::copy_n(old.begin() + (index * size), size, array.bytes.begin() + (target * size));
    }
}

Result<Array> parseNpy(std::string_view content) {
    constexpr std::size_t kLengthAt = 8;
    if (!content.starts_with(kNpyMagic) || content.size() < kLengthAt + 4) {
        return badInput("{}", content.starts_with("PK")
                                  ? "it is an .npz archive; save one array with numpy.save"
                                  : "it is no .npy file");
    }
    const std::size_t width = content[kNpyMagic.size()] == 1 ? 2 : 4;
    const std::size_t length = littleEndian(content.substr(kLengthAt, width));
    const std::string_view header = content.substr(kLengthAt + width, length);
    return arrayFromHeader(header).and_then([&](Array array) -> Result<Array> {
        array.bytes = content.substr(kLengthAt + width + header.size());
        if (std::ssize(array.bytes) != storageBytes(array.shape, array.type)) {
            return badInput("it is cut short, or longer than its shape {}",
                            formatShape(array.shape));
        }
        if (trimmed(fieldOf(header, "'fortran_order'", ':', ',')) == "True") {
            reverseAxes(array);
        }
        return array;
    });
}

}  // namespace

Result<Array> readNpy(const std::string& path) {
    const Bytes size = stampOf(path).size;
    if (size > kLargestNpy) {
        return inFile({"it is over the limit of " + formatSize(kLargestNpy)}, path);
    }
    return readFileRange(path, 0, std::max<Bytes>(size, 0))
        .and_then(parseNpy)
        .map_error([&](const Error& error) { return inFile(error, path).value(); });
}

std::string npyBytes(const Array& array) {
    constexpr std::size_t kAlignment = 64;
    constexpr std::size_t kLead = 10;
    std::string header =
        fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': (",
                    bitWidth(array.type) == 8 ? '|' : '<',
                    std::ranges::find(kNpyTypes, array.type, &Spelling::second)->first);
    for (const std::int64_t length : array.shape) {
        header += fmt::format("{}, ", length);
    }
    header += "), }";
    header.append(kAlignment - 1 - ((kLead + header.size()) % kAlignment), ' ').push_back('\n');
    std::string bytes = std::string(kNpyMagic) + '\x01' + '\0';
    appendLittleEndian(bytes, header.size(), 16);
    return bytes + header + array.bytes;
}

}  // namespace fitscope
