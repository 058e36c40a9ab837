#include "core/import/onnx/stored_tensor.hpp"

#include <algorithm>

#include <onnx/onnx_pb.h>

#include "core/base/encoding.hpp"
#include "core/base/limits.hpp"
#include "core/base/rejection.hpp"
#include "core/base/sizes.hpp"
#include "core/base/text.hpp"
#include "core/import/elements.hpp"

namespace fitscope {

struct TensorReader::Stored {
    std::string name;
    DataType type = DataType::Unknown;
    Shape shape;
    // Elements come as raw bytes, as packed varints, or as one field each.
    Range place;
    std::string bytes;
    bool varints = false;
    Numbers floats;
    std::vector<std::int64_t> integers;

    Range message;
    bool external = false;
    std::string location;
    std::optional<Bytes> offset = 0;
};

namespace {

constexpr Bytes kLongestVarint = 10;

std::vector<std::int64_t> unpackVarints(const std::string& bytes) {
    google::protobuf::io::ArrayInputStream array(bytes.data(), countOf(bytes));
    google::protobuf::io::CodedInputStream input(&array);
    std::vector<std::int64_t> integers;
    for (std::uint64_t bits = 0; input.ReadVarint64(&bits);) {
        integers.push_back(static_cast<std::int64_t>(bits));
    }
    return integers;
}

// An integer field holds the bits of one element, or one byte of the narrower types.
std::string asRawBytes(const std::vector<std::int64_t>& integers, DataType type) {
    std::string bytes;
    for (const std::int64_t integer : integers) {
        appendLittleEndian(bytes, integer, bitWidth(type));
    }
    return bytes;
}

}  // namespace

TensorReader::TensorReader(Wire& wire, Allowance& allowance, std::string modelPath)
    : wire_(wire),
      allowance_(allowance),
      modelPath_(std::move(modelPath)),
      modelStamp_(stampOf(modelPath_)) {}

void TensorReader::readField(int field, Stored& stored) {
    using Proto = onnx::TensorProto;
    const bool floats =
        field == Proto::kFloatDataFieldNumber || field == Proto::kDoubleDataFieldNumber;
    const bool integers = field == Proto::kInt32DataFieldNumber ||
                          field == Proto::kInt64DataFieldNumber ||
                          field == Proto::kUint64DataFieldNumber;
    if (field == Proto::kDimsFieldNumber) {
        wire_.readIntegers(stored.shape);
    } else if (field == Proto::kDataTypeFieldNumber) {
        stored.type = dataTypeFromOnnx(wire_.readInteger());
    } else if (field == Proto::kNameFieldNumber) {
        stored.name = wire_.readText();
    } else if (field == Proto::kDataLocationFieldNumber) {
        stored.external = wire_.readInteger() == Proto::EXTERNAL;
    } else if (field == Proto::kExternalDataFieldNumber) {
        readLocation(stored);
    } else if (field == Proto::kRawDataFieldNumber ||
               ((floats || integers) && wire_.holdsBytes())) {
        const bool wanted = countOf(stored.shape) <= limits::kRank &&
                            allowance_.keepsElements(elementCount(stored.shape));
        stored.bytes.clear();
        stored.place = wire_.passBytes(wanted ? &stored.bytes : nullptr,
                                       limits::kFoldedElements * kLongestVarint);
        stored.varints = integers;
    } else if (floats && countOf(stored.floats) <= limits::kFoldedElements) {
        wire_.readFloats(stored.floats, field == Proto::kFloatDataFieldNumber ? DataType::Float32
                                                                              : DataType::Float64);
    } else if (integers && countOf(stored.integers) <= limits::kFoldedElements) {
        wire_.readIntegers(stored.integers);
    }
}

void TensorReader::readLocation(Stored& stored) {
    std::string key;
    std::string text;
    wire_.readMessage([&](int field) {
        if (field == onnx::StringStringEntryProto::kKeyFieldNumber) {
            key = wire_.readText();
        } else if (field == onnx::StringStringEntryProto::kValueFieldNumber) {
            text = wire_.readText();
        }
    });
    if (key == "location") {
        stored.location = text;
    } else if (key == "offset") {
        stored.offset = parseInteger(text);
    }
}

Value TensorReader::readTensor() {
    allowance_.addTensor();
    Stored stored;
    stored.message = wire_.readMessage([&](int field) { readField(field, stored); });
    requireSaneShape(stored.shape, stored.type, stored.name);
    Value value = {
        .name = stored.name, .type = stored.type, .shape = stored.shape, .constant = true};
    if (stored.external) {
        attachExternalData(stored, value);
    } else {
        attachData(stored, value);
    }
    allowance_.addElements(value.numbers ? countOf(*value.numbers) : 0);
    return value;
}

void TensorReader::attachData(const Stored& stored, Value& value) {
    const std::int64_t count = elementCount(stored.shape);
    const bool raw = !stored.place.empty() && !stored.varints;
    if (raw && value.sized() && stored.place.size() != value.bytes()) {
        reject("tensor '{}' holds {}, but its shape {} needs {}", shortened(value.name),
               formatExactSize(stored.place.size()), formatShape(stored.shape),
               formatExactSize(value.bytes()));
    }
    if (raw || !stored.place.empty() || !stored.floats.empty() || !stored.integers.empty()) {
        const Range place = raw ? stored.place : stored.message;
        value.payload = Payload{modelPath_,
                                modelStamp_,
                                place.begin,
                                place.size(),
                                value.type,
                                count,
                                raw ? Payload::Encoding::Raw : Payload::Encoding::OnnxTensor};
    }
    if (!allowance_.keepsElements(count)) {
        return;
    }
    if (raw) {
        value.numbers = decodeElements(stored.bytes, value.type, count);
    } else if (countOf(stored.floats) == count && isFloat(value.type)) {
        value.numbers = std::make_shared<const Numbers>(stored.floats);
    } else {
        const auto integers = stored.varints ? unpackVarints(stored.bytes) : stored.integers;
        value.numbers = decodeElements(asRawBytes(integers, value.type), value.type, count);
    }
}

// Empty unless the file exists and, with all links followed, lies in the model's folder or below.
std::string TensorReader::findInModelFolder(const std::string& location) const {
    namespace fs = std::filesystem;
    const fs::path relative = toPath(location).lexically_normal();
    if (relative.empty() || relative.has_root_path() || *relative.begin() == ".." ||
        location.find('\0') != std::string::npos) {
        return {};
    }
    std::error_code problem;
    const fs::path folder =
        fs::canonical(fs::absolute(toPath(modelPath_), problem).parent_path(), problem);
    const fs::path file = problem ? fs::path() : fs::canonical(folder / relative, problem);
    const bool inside = !problem && std::ranges::mismatch(folder, file).in1 == folder.end();
    return inside ? fromPath(file) : std::string();
}

void TensorReader::attachExternalData(const Stored& stored, Value& value) {
    if (stored.location != location_) {
        location_ = stored.location;
        dataFile_ = findInModelFolder(location_);
        dataStamp_ = stampOf(dataFile_);
    }
    const Bytes offset = stored.offset.value_or(-1);
    if (offset < 0 || offset > dataStamp_.size - value.bytes()) {
        unusable_.insert(shortened(location_));
        return;
    }
    const std::int64_t count = elementCount(stored.shape);
    value.payload = Payload{dataFile_, dataStamp_, offset, value.bytes(), value.type, count};
    if (allowance_.keepsElements(count)) {
        const std::string bytes = readFileRange(dataFile_, offset, value.bytes()).value_or("");
        value.numbers = decodeElements(bytes, value.type, count);
    }
}

// A runtime expands it, so it counts at its full size.
Value TensorReader::readSparseTensor() {
    Value values;
    Shape shape;
    wire_.readMessage([&](int field) {
        if (field == onnx::SparseTensorProto::kValuesFieldNumber) {
            values = readTensor();
        } else if (field == onnx::SparseTensorProto::kDimsFieldNumber) {
            wire_.readIntegers(shape);
        }
    });
    allowance_.addTensor();
    requireSaneShape(shape, values.type, values.name);
    return {.name = values.name, .type = values.type, .shape = shape, .constant = true};
}

std::vector<std::string> TensorReader::warnings() const {
    if (unusable_.empty()) {
        return {};
    }
    std::vector<std::string> names;
    names.reserve(unusable_.size());
    for (const std::string& location : unusable_) {
        names.push_back(fmt::format("'{}'", location));
    }
    return {
        fmt::format("The weights in {} are missing, cut short or outside the model's folder. "
                    "Their sizes follow from their shapes.",
                    listInWords(names, 3))};
}

}  // namespace fitscope
