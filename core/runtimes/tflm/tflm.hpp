#pragma once

#include "core/runtimes/runtime.hpp"

namespace fitscope::tflm {

[[nodiscard]] Runtime runtime();

}  // namespace fitscope::tflm
