#pragma once

#include <memory>

#include "core/firmware/code.hpp"
#include "core/graph/model.hpp"

namespace fitscope::firmware {

// Chooses a kernel for each operator of a network that is the model, fused. It reads scales, and no
// weights. What stands in the way is part of the result.
[[nodiscard]] Code lower(const std::shared_ptr<const Model>& model, const Network& network,
                         const std::stop_token& stop = {});

}  // namespace fitscope::firmware
