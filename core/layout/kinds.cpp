#include "core/layout/kinds.hpp"

#include <algorithm>
#include <array>

#include "core/base/text.hpp"

namespace fitscope {
namespace {

// "GELU" gives G and Gel.
OperatorLook lookByName(OperatorKind kind, const Operator& op) {
    std::string name = lowercase(op.family == Family::Other ? op.type : nameOf(op.family));
    std::erase_if(name, [](char letter) { return letter < 'a' || letter > 'z'; });
    name = name.empty() ? "?" : capitalised(name);
    return {kind, name.substr(0, 1), name.substr(0, 3)};
}

OperatorLook lookOfArithmetic(const Operator& op) {
    const OperatorKind kind =
        op.inputs.size() > 1 ? OperatorKind::Joining : OperatorKind::Elementwise;
    for (const auto& [family, sign] : {std::pair{Family::Add, "+"},
                                       {Family::Sub, "−"},
                                       {Family::Mul, "×"},
                                       {Family::Div, "÷"}}) {
        if (op.family == family) {
            return {kind, sign, sign};
        }
    }
    return lookByName(kind, op);
}

}  // namespace

OperatorLook lookOf(const Operator& op) {
    using enum OperatorKind;
    switch (op.role) {
        case Role::Conv:
            return op.groups > 1 ? OperatorLook{Convolution, "D", "DW"}
                                 : OperatorLook{Convolution, "C", "C"};
        case Role::Dense:
            return {Dense, "F", "FC"};
        case Role::ConvTranspose:
        case Role::Resize:
            return {Enlarging, "U", "Up"};
        case Role::Pool:
        case Role::GlobalPool:
            return {Pooling, "P", "P"};
        case Role::Reduce:
            return {Pooling, "Σ", op.family == Family::ReduceMean ? "Avg" : "Σ"};
        case Role::Concat:
            return {Joining, "‖", "Cat"};
        case Role::Split:
            return {Joining, "Y", "Spl"};
        case Role::Arithmetic:
            return lookOfArithmetic(op);
        case Role::Activation:
            return {Elementwise, "A", lookByName(Elementwise, op).code};
        case Role::BatchNorm:
            return {Elementwise, "N", "BN"};
        case Role::Quantize:
            return {Moving, "Q", "Q"};
        case Role::Dequantize:
            return {Moving, "q", "DQ"};
        case Role::Transpose:
            return {Moving, "T", "Tr"};
        case Role::Pad:
            return {Moving, "p", "Pad"};
        case Role::Slice:
            return {Moving, "s", "Sl"};
        case Role::View:
            return {Moving, "r", "Rs"};
        case Role::Identity:
        case Role::ShapeOf:
        case Role::State:
            return lookByName(Moving, op);
        case Role::Other:
            return lookByName(op.macs > 0 ? Dense : Moving, op);
        default:
            return lookByName(Elementwise, op);
    }
}

std::string_view nameOf(OperatorKind kind) {
    static constexpr std::array<std::string_view, kOperatorKinds> kNames = {
        "convolution",   "dense",       "pooling",  "upsampling",
        "join or split", "elementwise", "reshaping"};
    return kNames.at(static_cast<std::size_t>(kind));
}

}  // namespace fitscope
