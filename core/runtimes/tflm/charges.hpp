#pragma once

#include <memory>

#include "core/fit/costs.hpp"
#include "core/target/chip.hpp"

namespace fitscope::tflm {

// What each step of a rewritten .tflite takes of the arena. Null for another format.
[[nodiscard]] std::unique_ptr<fit::Costs> rewriteCosts(const rewrite::Source& source,
                                                       KernelSet kernels);

}  // namespace fitscope::tflm
