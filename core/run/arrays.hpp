#pragma once

#include <string>

#include "core/base/result.hpp"
#include "core/graph/data_type.hpp"
#include "core/graph/shape.hpp"

// NumPy's .npy files.
namespace fitscope {

// Packed and little-endian, with the last axis innermost.
struct Array {
    Shape shape;
    DataType type = DataType::Float32;
    std::string bytes;
};

[[nodiscard]] Result<Array> readNpy(const std::string& path);
[[nodiscard]] std::string npyBytes(const Array& array);

}  // namespace fitscope
