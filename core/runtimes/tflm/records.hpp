#pragma once

#include <vector>

#include "core/runtimes/tflm/sets/tables.hpp"

// What TFLM keeps in its arena beside the planned buffers, on a 32-bit chip.
namespace fitscope::tflm {

inline constexpr Bytes kPointerBytes = 4;
inline constexpr Bytes kTensorRecordBytes = 12;
inline constexpr Bytes kNodeBytes = 32;

// What the planner holds while it places the buffers, of which `requests` are scratch.
[[nodiscard]] constexpr Bytes planningBytes(std::int64_t tensors, std::int64_t requests,
                                            std::int64_t buffers) {
    return (24 * tensors) + (36 * requests) + (40 * buffers);
}

// What those sizes depend on, over all subgraphs.
struct Census {
    std::int64_t subgraphs = 1;
    std::int64_t tensors = 0;
    std::int64_t buffers = 0;  // Planned ones, with scratch.
    std::int64_t resourceVariables = 0;
    Bytes state = 0;
    std::vector<Call> calls = {};      // In the order in which they are prepared.
    std::vector<Operand> inputs = {};  // Of the model.
    std::vector<Operand> outputs = {};
};

// AllocateTensors prepares each operator, then plans the buffers. Either can take more of the
// arena than running does.
struct Phases {
    Bytes persistent = 0;  // Beside the planned buffers while running, with the state.
    Bytes planning = 0;
    Bytes preparing = 0;
};

[[nodiscard]] Phases measurePhases(const Census& census, const KernelTables& kernels);

}  // namespace fitscope::tflm
