#pragma once

#include "core/analysis/analysis.hpp"
#include "core/base/progress.hpp"

namespace fitscope {

// In sentences.
struct Proof {
    std::vector<std::string> checked;
    std::vector<std::string> unchecked;
};

// Takes an analysis with --rewrite. It proves the new model's memory plan, and runs both models on
// seeded inputs. A difference is a fault of ours, and throws, so that no such file is written.
[[nodiscard]] Proof proveRewrite(const Analysis& analysis, const Progress& progress = {});

}  // namespace fitscope
