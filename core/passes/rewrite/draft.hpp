#pragma once

#include <vector>

#include "core/graph/network.hpp"

// A model while it is being cut up: parts of its tensors, and steps that make them. It is far
// lighter than a Model, as a search builds thousands. The writers turn one into a file.
namespace fitscope::rewrite {

enum class PartId : std::int32_t {};  // NOLINT(performance-enum-size): an index.

template <typename Item>
using ByPart = IdVector<PartId, Item>;

// A tensor, or some of its rows or channels, perhaps padded.
struct Part {
    TensorId tensor = TensorId::None;
    GridSize grid = {1, 1};
    Range channels = {};  // Empty for all.
    Bytes bytes = 0;
    bool isOriginal = false;  // The tensor itself, and no piece or copy of it.

    [[nodiscard]] std::int64_t rows() const { return grid[kRows]; }
};

// The padding of an operator's own input.
struct Border {
    GridSize before = {0, 0};
    GridSize after = {0, 0};

    bool operator==(const Border&) const = default;
};

enum class Action : std::uint8_t {
    Keep,  // The operator as the file has it.
    Redo,  // The operator on other parts, with another border.
    Slice,
    JoinRows,
    JoinChannels,
    Pad,
};

struct Step {
    Action action = Action::Keep;
    OpId op;                     // That it runs, or serves.
    std::vector<PartId> inputs;  // Of an operator: in the order of its own.
    std::vector<PartId> outputs;
    Border border = {};
    std::int64_t firstRow = 0;  // Of a Slice.
    bool copies = false;  // A Slice that must get bytes of its own, so that its input can die.
    int piece = kNone;    // Its band, or its group of channels.
    int region = kNone;
    // For showing a piece of an operator: its rows of the whole input, and its rows or channels of
    // the whole output.
    Range reads = {};
    Range makes = {};

    [[nodiscard]] bool runsOperator() const { return action <= Action::Redo; }
};

struct Draft {
    ByPart<Part> parts;
    std::vector<Step> steps;
    std::vector<PartId> inputs;
    std::vector<PartId> outputs;

    [[nodiscard]] const Part& inputOf(const Step& step) const { return parts[step.inputs.at(0)]; }
    [[nodiscard]] const Part& outputOf(const Step& step) const { return parts[step.outputs.at(0)]; }
    // From the step that makes it through its last reader. Inputs are born at -1, and outputs die
    // at the count of steps. Empty for a part that is not used.
    [[nodiscard]] ByPart<OpRange> lives() const;
    [[nodiscard]] bool keepsEveryOperator() const;
};

// The network as it is. Its parts are numbered as its tensors.
[[nodiscard]] Draft draftOf(const Network& network);
[[nodiscard]] Part partOf(const Network& network, TensorId id, GridSize grid, Range channels = {});
[[nodiscard]] Shape shapeOf(const Network& network, const Part& part);
[[nodiscard]] std::int64_t macsOf(const Network& network, const Draft& draft);

// Some of a draft's steps, as a draft of their own.
struct Excerpt {
    Draft draft;
    ByPart<PartId> outer;  // What its parts are in the whole.
};

// `lives` are those of `whole`. A part that merely passes by is left out.
[[nodiscard]] Excerpt excerptOf(const Draft& whole, const ByPart<OpRange>& lives, OpRange steps);
// Appends the steps of `changed`, which began as a copy of the excerpt's draft.
void appendSteps(Draft& whole, const Excerpt& excerpt, const Draft& changed, int region);

// TFLM's CONCATENATION takes no more.
inline constexpr int kMostJoined = 10;

// Appends `join`, as a tree if it has too many inputs.
void appendJoin(const Network& network, Draft& draft, Step join);

// The padding that TFLite's SAME gives an input of this size.
[[nodiscard]] Border sameBorder(const Network& network, const Operator& op, GridSize input);

}  // namespace fitscope::rewrite
