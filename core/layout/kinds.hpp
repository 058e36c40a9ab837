#pragma once

#include <string>

#include "core/graph/network.hpp"

// How operators are told apart in a drawing.
namespace fitscope {

// Each has a colour.
enum class OperatorKind : std::uint8_t {
    Convolution,
    Dense,
    Pooling,
    Enlarging,
    Joining,
    Elementwise,
    Moving
};
inline constexpr int kOperatorKinds = 7;

struct OperatorLook {
    OperatorKind kind = OperatorKind::Elementwise;
    std::string letter;  // One character, and never none.
    std::string code;    // Up to three.
};

[[nodiscard]] OperatorLook lookOf(const Operator& op);
// "convolution", for a legend.
[[nodiscard]] std::string_view nameOf(OperatorKind kind);

}  // namespace fitscope
