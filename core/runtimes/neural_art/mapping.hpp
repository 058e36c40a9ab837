#pragma once

#include "core/runtimes/unsupported.hpp"

// Where Neural-ART runs each operator, by ST's operator table for ST Edge AI 2.1.
namespace fitscope::neural_art {

enum class Unit : std::uint8_t {
    Npu,
    Either,  // Its parameters decide.
    CpuInt8,
    CpuFloat,
    Unlisted,  // Not in the part of ST's table that we hold.
};

[[nodiscard]] Unit unitOf(const Network& network, const Operator& op);
[[nodiscard]] std::vector<OperatorGroup> operatorsOn(const Network& network, Unit unit);
// It refuses both kinds.
[[nodiscard]] std::vector<OperatorGroup> hybridOperators(const Network& network);
[[nodiscard]] std::vector<OperatorGroup> customOperators(const Model& model,
                                                         const Network& network);

}  // namespace fitscope::neural_art
