#pragma once

#include "core/runtimes/runtime.hpp"

namespace fitscope::test {

// A runtime made ready for a network that was built in a test, and has no file.
[[nodiscard]] std::unique_ptr<Prepared> preparedFor(const std::string& runtime,
                                                    const Network& network,
                                                    const PlanOptions& options = {});
[[nodiscard]] Outcome outcomeOf(const std::string& runtime, const Network& network,
                                const Budgets& budgets);
// The text of all findings of a kind.
[[nodiscard]] std::string findingsOf(const Outcome& outcome, FindingKind kind);

}  // namespace fitscope::test
