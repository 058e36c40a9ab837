#include "tests/support/outcomes.hpp"

#include "core/runtimes/registry.hpp"

namespace fitscope::test {

std::unique_ptr<Prepared> preparedFor(const std::string& runtime, const Network& network,
                                      const PlanOptions& options) {
    const Subject subject{std::make_shared<const Model>(Model{.path = "net.onnx", .bodies = {{}}}),
                          std::make_shared<const Network>(network), options};
    return runtimeOf(runtime).prepare(subject, {});
}

Outcome outcomeOf(const std::string& runtime, const Network& network, const Budgets& budgets) {
    return preparedFor(runtime, network)->plan({.runtime = runtime, .budgets = budgets});
}

std::string findingsOf(const Outcome& outcome, FindingKind kind) {
    std::string text;
    for (const Finding& finding : outcome.findings) {
        text += finding.kind == kind ? finding.text : "";
    }
    return text;
}

}  // namespace fitscope::test
