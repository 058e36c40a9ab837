#pragma once

#include "core/runtimes/runtime.hpp"

namespace fitscope::neural_art {

inline constexpr const char* kName = "neural-art";

[[nodiscard]] Runtime runtime();

}  // namespace fitscope::neural_art
