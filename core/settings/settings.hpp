#pragma once

#include <vector>

#include "core/passes/infer/infer.hpp"
#include "core/passes/whatif/what_if.hpp"
#include "core/plan/options.hpp"
#include "core/target/target.hpp"

namespace fitscope {

// One question about one model. Each field has a row in table.cpp.
struct Settings {
    Target target = {};
    PlanOptions options = {};
    std::vector<InputShape> inputShapes = {};
    WhatIf whatIf = {};

    bool operator==(const Settings&) const = default;
};

}  // namespace fitscope
