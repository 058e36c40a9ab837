#pragma once

#include "core/analysis/rewriting.hpp"
#include "core/fit/ladder.hpp"
#include "core/passes/whatif/variant.hpp"
#include "core/write/writer.hpp"

// Tells of a rewrite in the terms of the model that the user knows.
namespace fitscope {

// `base` is what the source was made of. `written` gives up its content.
[[nodiscard]] Rewriting retell(const ModelVariant& base, const rewrite::Source& source,
                               const fit::Rung& rung, const PlanOptions& options,
                               write::Written written);

// A .tflite holds short names or none, as they take flash. This gives the model that was read back
// the names of the original, each with its band.
void restoreNames(Model& model, const rewrite::Source& source, const fit::Rung& rung,
                  const Rewriting& rewriting);

}  // namespace fitscope
