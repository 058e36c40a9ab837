#pragma once

#include <optional>
#include <stdexcept>

#include "core/base/limits.hpp"
#include "core/base/rejection.hpp"
#include "core/ops/rule.hpp"

namespace fitscope::ops {

// Thrown by a rule that cannot know its answer. The text is a clause about the node; it is empty
// when the cause is an input of unknown size. A node that is wrong calls reject instead.
class NotKnown : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// Settings are clamped to this: past any axis, and small enough to add up without checks.
inline constexpr std::int64_t kFar = std::int64_t{1} << 48;

// A node and its inputs, as a rule sees them. Asking for what is not known throws NotKnown, and
// asking for what the node lacks rejects it.
class Call {
public:
    Call(const Model& model, const Node& node, const Entry& entry, int output = 0)
        : model_(model), node_(node), entry_(entry), output_(output) {}

    [[nodiscard]] const Model& model() const { return model_; }
    [[nodiscard]] const Node& node() const { return node_; }
    [[nodiscard]] const Rule& rule() const { return entry_.rule; }
    [[nodiscard]] Family family() const { return entry_.family; }
    [[nodiscard]] bool isTfLite() const { return node_.domain == "tflite"; }
    [[nodiscard]] bool channelsLast() const;

    [[nodiscard]] int mainInput() const;
    [[nodiscard]] int filterInput() const { return rule().uses.first(Filter); }
    [[nodiscard]] std::vector<int> dataInputs() const;
    [[nodiscard]] bool has(int input) const { return node_.input(input) != ValueId::None; }
    [[nodiscard]] const Value& input(int index) const;
    [[nodiscard]] DataType type(int input) const { return this->input(input).type; }
    [[nodiscard]] const Shape& shape(int input) const;
    [[nodiscard]] const Shape& shape() const { return shape(mainInput()); }
    [[nodiscard]] int rank() const { return countOf(shape()); }
    [[nodiscard]] const Shape& shapeOfRank(int input, int rank) const;
    [[nodiscard]] const Shape& shapeOfRankFrom(int input, int least) const;

    [[nodiscard]] const Numbers& numbers(int input) const;
    [[nodiscard]] double number(int input) const;
    [[nodiscard]] Shape integers(int input) const;
    [[nodiscard]] std::int64_t integerAt(int input) const;

    [[nodiscard]] std::int64_t integer(std::string_view key, std::int64_t fallback) const;
    [[nodiscard]] std::int64_t positive(std::string_view key, std::int64_t fallback = 0) const;
    [[nodiscard]] bool flag(std::string_view key) const { return integer(key, 0) != 0; }
    [[nodiscard]] const Value* tensor(std::string_view key) const;
    // A list that older opsets hold in an attribute and newer ones in an input.
    [[nodiscard]] std::optional<Shape> list(std::string_view key, int input = kNone) const;
    [[nodiscard]] Shape requiredList(std::string_view key, int input = kNone) const;
    // An attribute of `count` integers, none below `least`, which is also their default.
    [[nodiscard]] Shape perAxis(std::string_view key, int count, std::int64_t least) const;
    // The "axis" attribute, counted from the front of the main input.
    [[nodiscard]] int axis(std::int64_t fallback) const;

    // The output that a type, geometry or fold rule is asked about.
    [[nodiscard]] int output() const { return output_; }
    [[nodiscard]] int outputCount() const { return countOf(node_.outputs); }
    [[nodiscard]] const Value& outputValue() const;
    [[nodiscard]] const Shape& result() const;

private:
    const Model& model_;
    const Node& node_;
    const Entry& entry_;
    int output_;
};

[[nodiscard]] std::int64_t toInteger(double number);

// What the call's rule says. There is a shape for each of the node's outputs.
[[nodiscard]] Shapes outputShapes(const Call& call);
[[nodiscard]] DataType outputType(const Call& call);
// False where the shapes that a TFLite file stores contradict the rule.
[[nodiscard]] bool followsItsRule(const Call& call);

// Parts of many rules.
[[nodiscard]] Shapes sameShape(const Call& call);
[[nodiscard]] Shapes dataDependent(const Call& call);

template <DataType Type>
[[nodiscard]] DataType always(const Call& /*call*/) {
    return Type;
}

template <int Input>
[[nodiscard]] DataType typeOfInput(const Call& call) {
    return call.type(Input);
}

// The main input's type for the first output, and indices for the rest.
[[nodiscard]] DataType valuesThenIndices(const Call& call);
[[nodiscard]] DataType typeAttribute(const Call& call, std::string_view key, DataType fallback);

}  // namespace fitscope::ops
