#pragma once

#include <string>

#include "core/base/result.hpp"
#include "core/graph/model.hpp"

namespace fitscope {

// The elements of a constant, packed and little-endian whatever the file did.
struct Elements {
    DataType type = DataType::Unknown;
    std::int64_t count = 0;
    std::string bytes;

    // For floating-point, integer and bool types.
    [[nodiscard]] double operator[](std::int64_t index) const;
};

// The one way to a weight's numbers, or to per-channel scales. It reads them when it is called, and
// refuses a file that has changed since the model was opened.
[[nodiscard]] Result<Elements> readElements(const Payload& payload);
// The same for a value, which may also have been worked out from others.
[[nodiscard]] Result<Elements> readElements(const Value& constant);

}  // namespace fitscope
