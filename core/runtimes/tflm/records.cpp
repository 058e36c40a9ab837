#include "core/runtimes/tflm/records.hpp"

#include <algorithm>

#include "core/base/text.hpp"

namespace fitscope::tflm {
namespace {

constexpr Bytes kAllocatorBytes = 128;
constexpr Bytes kTemporaryBytes = 144;  // What both phases hold whatever the model.

// The interpreter keeps a full tensor for each input and output.
Bytes endBytes(const std::vector<Operand>& ends, const KernelTables& kernels) {
    Bytes bytes = aligned(kPointerBytes * countOf(ends));
    for (const Operand& end : ends) {
        bytes += kernels.tensorBytes + (end.quantization ? 20 : 0);
    }
    return bytes;
}

// While it is prepared, a kernel has full tensors, each with a copy of its zero points.
Bytes temporaryTensorBytes(const Call& call, const KernelTables& kernels) {
    const auto bytesOf = [&](const Operand& operand) -> Bytes {
        const Bytes scaling = operand.quantization ? 16 + (4 * operand.scales()) : 0;
        return operand.present() ? kernels.tensorBytes + scaling : 0;
    };
    Bytes bytes = 0;
    for (const std::vector<Operand>* operands : {&call.inputs, &call.outputs}) {
        for (const Operand& operand : *operands) {
            bytes += bytesOf(operand);
        }
    }
    if (listsWord("CONV_2D DEPTHWISE_CONV_2D TRANSPOSE_CONV", call.kernel)) {
        bytes += bytesOf(call.data()) + bytesOf(call.filter()) + bytesOf(call.output());
    }
    return bytes;
}

}  // namespace

Phases measurePhases(const Census& census, const KernelTables& kernels) {
    Bytes kept = kAllocatorBytes + (8 * census.subgraphs) + (kTensorRecordBytes * census.tensors);
    if (census.resourceVariables > 0) {
        kept += 16 + aligned(20 * census.resourceVariables);
    }
    for (const Call& call : census.calls) {
        kept += kNodeBytes + kernels.recordOf(call);
    }
    Phases phases;
    std::int64_t requests = 0;
    std::int64_t buffers = census.buffers;
    for (const Call& call : census.calls) {
        kept = cappedAdd(kept, kernels.extrasOf(call));
        const Scratch scratch = kernels.scratchOf(call);
        requests += countOf(scratch);
        buffers += std::ranges::count(scratch, 0);  // It plans a request for nothing, too.
        phases.preparing = std::max(phases.preparing, kept + kTemporaryBytes + (12 * requests) +
                                                          temporaryTensorBytes(call, kernels));
    }
    kept += (kPointerBytes * requests) + census.state;
    phases.planning = kept + kTemporaryBytes + (kPointerBytes * census.subgraphs) +
                      planningBytes(census.tensors, requests, buffers);
    phases.persistent = kept + endBytes(census.inputs, kernels) + endBytes(census.outputs, kernels);
    return phases;
}

}  // namespace fitscope::tflm
