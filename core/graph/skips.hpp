#pragma once

#include <vector>

#include "core/graph/network.hpp"

namespace fitscope {

// A feature map that goes round the operators that it also feeds, and meets their result at a
// channel Concat.
struct Skip {
    TensorId tensor = TensorId::None;
    OpId madeAt;  // kBeforeFirstOp for a model input.
    OpId joinedAt;
};

// Largest first.
[[nodiscard]] std::vector<Skip> findSkips(const Network& network);

// The axis that holds a tensor's channels or features, or kNone.
[[nodiscard]] int channelAxis(const Tensor& tensor);

}  // namespace fitscope
