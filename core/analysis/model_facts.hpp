#pragma once

#include "core/analysis/analysis.hpp"
#include "core/passes/whatif/variant.hpp"

namespace fitscope {

[[nodiscard]] ModelFacts factsOf(ModelVariant variant,
                                 const std::shared_ptr<const Rewriting>& rewriting = {});

// The peak in words: what is alive at it, and where its skips come from. Then what else in the
// model takes memory that a user might not expect.
[[nodiscard]] std::vector<Finding> explainModel(const ModelFacts& facts);

// Names the first tensor of unknown size and the cause; empty if all are known.
[[nodiscard]] std::optional<Doubt> whySizesAreUnknown(const ModelFacts& facts);

}  // namespace fitscope
