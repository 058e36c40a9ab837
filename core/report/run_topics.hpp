#pragma once

#include "core/report/blocks.hpp"
#include "core/run/run.hpp"

// What is said of running a plan, and of compiling it.
namespace fitscope {

// The inputs, each output's largest values, and the slow traffic that was counted.
[[nodiscard]] Blocks runTopics(const Analysis& analysis, const RunResult& result);
// What the firmware takes, and what to expect of it.
[[nodiscard]] Blocks firmwareTopics(const Analysis& analysis);
// Whether the kernels ran for a trace, and whether its traffic is the plan's.
[[nodiscard]] std::string traceSentence(const Analysis& analysis,
                                        const std::vector<StageTrace>& trace);

}  // namespace fitscope
