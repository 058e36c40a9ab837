#pragma once

#include <optional>
#include <vector>

#include "core/graph/network.hpp"

// Which pixels of a model's input each later pixel depends on.
namespace fitscope {

struct Dependencies {
    // For each index of a tensor on one axis. Empty for a tensor that does not come from the input.
    ByTensor<std::vector<Range>> reach;
    // Set for a tensor behind an operator that mixes its pixels in a way that is not followed.
    ByTensor<std::optional<OpId>> hiddenBy;

    // The most input that one index of a tensor depends on.
    [[nodiscard]] std::int64_t widest(TensorId id) const;
};

// Whether the tensors are small enough for their indices to be followed one by one.
[[nodiscard]] bool canFollowPixels(const Network& network);
[[nodiscard]] Dependencies dependenciesOn(const Network& network, TensorId input, int axis);

}  // namespace fitscope
