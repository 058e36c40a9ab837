#pragma once

#include <functional>

#include "core/runtimes/runtime.hpp"

// For runtimes that others wrote, which lack some operators.
namespace fitscope {

// Operators that have something in common.
struct OperatorGroup {
    std::string label;
    std::vector<OpId> operators;
    std::string complaint = {};  // As in Failure. Without one, it is made from the label.
    std::string cure = {};
};

// Asks for each label in running order, and keeps that order. Operators with an empty label are
// left out.
[[nodiscard]] std::vector<OperatorGroup> groupOperators(
    const Network& network, const std::function<std::string(OpId op)>& labelOf);
// "Softmax and Resize (4 times)"
[[nodiscard]] std::string listGroups(const std::vector<OperatorGroup>& groups);
[[nodiscard]] std::vector<OpId> operatorsOf(const std::vector<OperatorGroup>& groups);

// Makes each group a failure, ahead of the others. No budget helps then, so there is no floor.
// `verb` goes before each label: "has no", or "lacks".
void refuseOperators(Outcome& outcome, const std::vector<OperatorGroup>& refused,
                     std::string_view verb = "has no");

// Its weights are integers while its data is float, or it takes its scales from the data.
[[nodiscard]] bool isDynamicallyQuantized(const Network& network, const Operator& op);

}  // namespace fitscope
