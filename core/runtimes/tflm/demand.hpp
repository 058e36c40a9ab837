#pragma once

#include "core/runtimes/tflm/records.hpp"
#include "core/runtimes/unsupported.hpp"

// What a model asks of TensorFlow Lite Micro's arena.
namespace fitscope::tflm {

// One buffer for the greedy planner.
struct Request {
    Buffer buffer;  // Its life counts the network's operators.
    OpRange steps;  // Its life in TFLM's steps, of which a called subgraph takes several.
    std::optional<Bytes> fixedOffset = {};  // From an offline plan.
    bool drawn = true;                      // False if no operator uses it.
    bool nested = false;                    // It belongs to a called subgraph.
};

struct Demand {
    std::vector<Request> requests;  // In TFLM's order: tensors, then scratch.
    Census census;
};

// Exactly as TFLM reads a .tflite file.
[[nodiscard]] Demand demandOfFile(const Model& model, const Network& network,
                                  const KernelTables& kernels);
// An estimate for a model that has yet to be converted, or was changed.
[[nodiscard]] Demand demandOfConversion(const Network& network, const KernelTables& kernels);
// The size of the .tflite file that a converter would write.
[[nodiscard]] Bytes estimateFileBytes(const Network& network);

}  // namespace fitscope::tflm
