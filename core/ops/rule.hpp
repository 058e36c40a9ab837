#pragma once

#include <initializer_list>
#include <string_view>
#include <vector>

#include "core/graph/network.hpp"

// The operator table. To add an operator, add an entry to the list in its family's file.
namespace fitscope::ops {

class Call;
using Shapes = std::vector<Shape>;

inline constexpr int kNewestOpset = 27;

enum class Use : std::uint8_t {
    Data,    // An activation, or a weight of no special kind if it is constant.
    Filter,  // Of a convolution or dense layer.
    Bias,
    Setting,   // A scale, zero point, bound, shape or axis list: no weight, even if constant.
    TypeOnly,  // Nothing but its type is read.
};
using enum Use;

// What each input of an operator is for. Inputs past the list go round its last `repeated` entries.
struct Uses {
    std::vector<Use> inputs;
    int repeated = 1;

    Uses(std::initializer_list<Use> listed, int repeatedAtEnd = 1)
        : inputs(listed), repeated(repeatedAtEnd) {}

    [[nodiscard]] Use of(int input) const;
    [[nodiscard]] int first(Use use) const;  // kNone if no input has this use.
};

struct Rule {
    // Parted by spaces. A prefix gives the domain: "ms." for com.microsoft, "ml." for ai.onnx.ml,
    // "tf." for TFLite, "custom." for its custom operators, and "seq." for what the ONNX reader
    // makes of sequences. "=Conv" gives the family, where the name is not that itself.
    std::string_view names;
    Role role = Role::Other;
    // One for each output. Without it, only the shapes stored in a TFLite file are known.
    Shapes (*shapes)(const Call&) = nullptr;
    Uses uses = {Data};
    // Of the call's output. Without it, that of the main input.
    DataType (*type)(const Call&) = nullptr;
    void (*geometry)(const Call&, Operator&) = nullptr;
    // The elements of the call's output, when that is small and constant.
    Numbers (*fold)(const Call&) = nullptr;
};
using Rules = std::vector<Rule>;

struct Entry {
    Rule rule;
    Family family;
};

// Null for an operator that we do not know.
[[nodiscard]] const Entry* findEntry(const Node& node);

[[nodiscard]] Rules attentionRules();
[[nodiscard]] Rules convolutionRules();
[[nodiscard]] Rules denseRules();
[[nodiscard]] Rules elementwiseRules();
[[nodiscard]] Rules generatorRules();
[[nodiscard]] Rules indexingRules();
[[nodiscard]] Rules joiningRules();
[[nodiscard]] Rules normalizationRules();
[[nodiscard]] Rules poolingRules();
[[nodiscard]] Rules rearrangingRules();
[[nodiscard]] Rules recurrentRules();
[[nodiscard]] Rules reductionRules();
[[nodiscard]] Rules resizeRules();
[[nodiscard]] Rules signalRules();
[[nodiscard]] Rules slicingRules();
[[nodiscard]] Rules specialRules();
[[nodiscard]] Rules viewRules();

}  // namespace fitscope::ops
