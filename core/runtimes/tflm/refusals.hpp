#pragma once

#include <string>
#include <vector>

#include "core/runtimes/runtime.hpp"
#include "core/runtimes/tflm/sets/tables.hpp"
#include "core/runtimes/unsupported.hpp"

namespace fitscope::tflm {

struct Refusals {
    std::vector<OperatorGroup> refused;
    std::vector<std::string> warnings;  // About operators that may or may not run.
};

// A .tflite file is judged by its own nodes, so that no what-if hides a failure.
[[nodiscard]] Refusals findRefusals(const Subject& subject, const KernelTables& kernels);

}  // namespace fitscope::tflm
