#pragma once

#include <string>

#include "core/graph/data_type.hpp"

namespace fitscope {

// The elements that an encoded TensorProto lists in int32_data, float_data and their like, as the
// bytes that raw_data would hold. Empty if it is damaged.
[[nodiscard]] std::string typedFieldBytes(const std::string& message, DataType type);

}  // namespace fitscope
