#pragma once

#include "core/runtimes/runtime.hpp"

namespace fitscope {

[[nodiscard]] Runtime tiledRuntime();
[[nodiscard]] Runtime arenaRuntime();

}  // namespace fitscope
