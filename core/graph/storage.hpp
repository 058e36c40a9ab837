#pragma once

#include <vector>

#include "core/graph/network.hpp"

// Our own runtimes store a tensor by rows, then columns, then its other axes in order.
namespace fitscope {

// Outermost first.
[[nodiscard]] std::vector<int> storedAxes(const Tensor& tensor);
// By axis, in elements.
[[nodiscard]] Shape storedStrides(const Tensor& tensor);
// Where an element lies, given its place in the file's own order.
[[nodiscard]] std::int64_t storedIndex(const Tensor& tensor, std::int64_t index);

// Neighbouring axes that are stored as the file orders them.
struct StoredRun {
    std::int64_t count = 1;
    std::int64_t fileStride = 1;

    bool operator==(const StoredRun&) const = default;
};
// Outermost first, without axes of 1.
[[nodiscard]] std::vector<StoredRun> storedRuns(const Tensor& tensor);

// Whether one could be a reshaped view of the other.
[[nodiscard]] inline bool storedAlike(const Tensor& a, const Tensor& b) {
    return storedRuns(a) == storedRuns(b);
}

// A dense layer on a single row takes it in any order, as its weights can be put in that order.
[[nodiscard]] bool readsAnyOrder(const Network& network, const Operator& op);

}  // namespace fitscope
