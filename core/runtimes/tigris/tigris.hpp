#pragma once

#include "core/runtimes/runtime.hpp"

namespace fitscope::tigris {

[[nodiscard]] Runtime runtime();

}  // namespace fitscope::tigris
