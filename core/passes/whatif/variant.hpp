#pragma once

#include <memory>

#include "core/passes/fuse/fuse.hpp"
#include "core/passes/whatif/crops.hpp"
#include "core/passes/whatif/what_if.hpp"

namespace fitscope {

// A model with its shapes, fused, and changed by the what-ifs.
struct ModelVariant {
    std::shared_ptr<const Model> model;
    Network network;
    bool faithful = true;  // The network is the model, fused: no what-if has changed it since.
    std::optional<Crops> crops;
    std::vector<std::string> warnings;
};

// The one place that lists the passes in order.
[[nodiscard]] Result<ModelVariant> buildVariant(const Model& imported,
                                                const std::vector<InputShape>& inputShapes,
                                                const WhatIf& whatIf, const FusionRules& rules,
                                                const std::stop_token& stop = {});

}  // namespace fitscope
