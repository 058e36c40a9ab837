#pragma once

#include "core/base/json.hpp"
#include "core/target/target.hpp"

namespace fitscope {

// The board that an ST .mpool file describes, without a name. A read-only pool is flash, a
// writable one of high latency is slow, and any other is fast. Rejects what it cannot read.
[[nodiscard]] Board boardFromMpool(const Json& document);

}  // namespace fitscope
