#pragma once

#include <filesystem>
#include <set>

#include "core/import/onnx/wire.hpp"

namespace fitscope {

// Reads the tensors of one ONNX file as constants. Only small ones get their elements.
class TensorReader {
public:
    TensorReader(Wire& wire, Allowance& allowance, std::string modelPath);

    [[nodiscard]] Value readTensor();
    [[nodiscard]] Value readSparseTensor();
    // About external data that could not be used.
    [[nodiscard]] std::vector<std::string> warnings() const;

private:
    struct Stored;

    void readField(int field, Stored& stored);
    void readLocation(Stored& stored);
    void attachData(const Stored& stored, Value& value);
    void attachExternalData(const Stored& stored, Value& value);
    [[nodiscard]] std::string findInModelFolder(const std::string& location) const;

    Wire& wire_;
    Allowance& allowance_;
    std::string modelPath_;
    FileStamp modelStamp_;
    // The last data file: tensors mostly share one.
    std::string location_;
    std::string dataFile_;
    FileStamp dataStamp_;
    std::set<std::string> unusable_;
};

}  // namespace fitscope
