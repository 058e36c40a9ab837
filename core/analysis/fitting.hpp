#pragma once

#include "core/analysis/analyzer.hpp"

// The questions around --rewrite.
namespace fitscope {

// Without what a written file has taken in: the rewrite, the input shapes, crops and integer ends.
[[nodiscard]] Settings settingsOfWritten(Settings settings);

// With the rewrite on. A model under the default runtime moves to the one that is usual for its
// format, as the default one tiles by itself.
[[nodiscard]] Settings settingsForFitting(const Model& model, Settings settings);

struct Fitted {
    AnalysisPtr before;  // Without any what-if.
    AnalysisPtr after;
};

// `settings` have the rewrite on.
[[nodiscard]] Result<Fitted> fitAgainstOriginal(const Analyzer& analyzer, const Settings& settings,
                                                const std::stop_token& stop = {});

// The least fast budget with which the model, rewritten, needs no slow memory. Empty if a rewrite
// cannot be made or gains nothing, and under a runtime that tiles by itself.
[[nodiscard]] std::optional<Bytes> leastIfRewritten(const Analyzer& analyzer,
                                                    const Analysis& analysis,
                                                    const std::stop_token& stop = {});

}  // namespace fitscope
