#pragma once

#include "core/runtimes/tflm/calls.hpp"
#include "core/runtimes/unsupported.hpp"

// What TFLM's reference kernels can run, and the scratch buffers that they ask for.
namespace fitscope::tflm {

struct KernelGaps {
    std::vector<OperatorGroup> missing;
    std::vector<std::string> warnings;  // About operators that may or may not run.
};

[[nodiscard]] KernelGaps findKernelGaps(const Model& model, const Network& network);

// Sizes, not yet aligned, in the order in which the kernel asks.
[[nodiscard]] std::vector<Bytes> scratchOf(const Call& call);

}  // namespace fitscope::tflm
