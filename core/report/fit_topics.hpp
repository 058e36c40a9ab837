#pragma once

#include "core/report/blocks.hpp"
#include "core/run/fitted_file.hpp"

// What is said of a rewritten model, and of handing a model's file to firmware.
namespace fitscope {

// Its steps and their price. Empty without --rewrite.
[[nodiscard]] Blocks rewriteTopic(const Analysis& analysis);
[[nodiscard]] Blocks proofTopics(const Proof& proof);
// The arena's size and the resolver's lines. Empty without a hand-off.
[[nodiscard]] Blocks handOffTopic(const Analysis& analysis);
// "kTensorArenaSize = 64 * 1024"
[[nodiscard]] std::string arenaLine(const HandOff& handOff);
// "Band 2 of 3 of operator 5", or nothing for an operator that is not cut up.
[[nodiscard]] std::string pieceCaption(const Analysis& analysis, OpId op);

// `saved` is empty if nothing was written.
[[nodiscard]] Blocks fitAnswer(const Analysis& before, const Analysis& after,
                               const std::optional<FittedFile>& saved);
[[nodiscard]] std::string fitJson(const Analysis& before, const Analysis& after,
                                  const std::optional<FittedFile>& saved);

}  // namespace fitscope
