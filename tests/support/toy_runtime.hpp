#pragma once

#include "core/runtimes/runtime.hpp"

namespace fitscope::test {

// "hoard": a runtime that the product does not know. It never frees a tensor.
[[nodiscard]] Runtime hoardRuntime();

}  // namespace fitscope::test
