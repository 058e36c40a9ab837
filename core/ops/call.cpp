#include "core/ops/call.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/encoding.hpp"
#include "core/base/text.hpp"
#include "core/ops/axes.hpp"

namespace fitscope::ops {
namespace {

const Shape& knownShape(const Value& value) {
    if (!value.shape) {
        throw NotKnown("");
    }
    return *value.shape;
}

}  // namespace

bool Call::channelsLast() const {
    return isTfLite() || flag("channels_last") || node_.type.starts_with("Nhwc");
}

int Call::mainInput() const {
    return std::max(rule().uses.first(Data), 0);
}

std::vector<int> Call::dataInputs() const {
    std::vector<int> found = {mainInput()};
    for (int index = found.front() + 1; index < countOf(node_.inputs); ++index) {
        if (rule().uses.of(index) == Data && has(index)) {
            found.push_back(index);
        }
    }
    return found;
}

const Value& Call::input(int index) const {
    if (!has(index)) {
        reject("its input {} is missing", index + 1);
    }
    return model_[node_.input(index)];
}

const Shape& Call::shape(int input) const {
    return knownShape(this->input(input));
}

const Shape& Call::shapeOfRank(int input, int rank) const {
    const Shape& found = shape(input);
    if (countOf(found) != rank) {
        reject("'{}' is {}, but must have rank {}", shortened(this->input(input).name),
               formatShape(found), rank);
    }
    return found;
}

const Shape& Call::shapeOfRankFrom(int input, int least) const {
    const Shape& found = shape(input);
    if (countOf(found) < least) {
        reject("'{}' is {}, but must have rank {} or more", shortened(this->input(input).name),
               formatShape(found), least);
    }
    return found;
}

const Numbers& Call::numbers(int input) const {
    static const Numbers kEmpty;
    const Value& value = this->input(input);
    if (elementCount(knownShape(value)) == 0) {
        return kEmpty;
    }
    if (value.numbers) {
        return *value.numbers;
    }
    throw NotKnown(fmt::format(
        "takes its output shape from '{}', {}", shortened(value.name),
        value.constant ? "a constant that lies in a missing data file or cannot be worked out"
                       : "which depends on the data"));
}

double Call::number(int input) const {
    const Numbers& all = numbers(input);
    if (all.size() != 1) {
        reject("'{}' must hold one number, not {}", shortened(this->input(input).name), all.size());
    }
    return all.front();
}

Shape Call::integers(int input) const {
    const Numbers& all = numbers(input);
    Shape found(all.size());
    std::ranges::transform(all, found.begin(), toInteger);
    return found;
}

std::int64_t Call::integerAt(int input) const {
    return toInteger(number(input));
}

std::int64_t Call::integer(std::string_view key, std::int64_t fallback) const {
    return std::clamp(node_.integer(key, fallback), -kFar, kFar);
}

std::int64_t Call::positive(std::string_view key, std::int64_t fallback) const {
    return requirePositive(integer(key, fallback), key);
}

const Value* Call::tensor(std::string_view key) const {
    const Attribute* found = node_.attribute(key);
    return found == nullptr || found->tensor == ValueId::None ? nullptr : &model_[found->tensor];
}

std::optional<Shape> Call::list(std::string_view key, int input) const {
    if (has(input)) {
        return integers(input);
    }
    const Attribute* found = node_.attribute(key);
    if (found == nullptr) {
        return std::nullopt;
    }
    Shape items = found->integers;
    for (std::int64_t& item : items) {
        item = std::clamp(item, -kFar, kFar);
    }
    return items;
}

Shape Call::requiredList(std::string_view key, int input) const {
    std::optional<Shape> found = list(key, input);
    if (!found) {
        reject("it has no '{}'", key);
    }
    return std::move(*found);
}

Shape Call::perAxis(std::string_view key, int count, std::int64_t least) const {
    Shape items = list(key).value_or(Shape());
    if (items.empty()) {
        items.assign(count, least);
    }
    requireLength(items, count, key);
    for (const std::int64_t item : items) {
        if (item < least) {
            reject("its {} must be at least {}, not {}", key, least, item);
        }
    }
    return items;
}

int Call::axis(std::int64_t fallback) const {
    return normalAxis(integer("axis", fallback), rank());
}

const Value& Call::outputValue() const {
    if (output_ >= outputCount() || node_.outputs[output_] == ValueId::None) {
        throw NotKnown("");
    }
    return model_[node_.outputs[output_]];
}

const Shape& Call::result() const {
    return knownShape(outputValue());
}

std::int64_t toInteger(double number) {
    if (std::isnan(number)) {
        reject("a size or index is not a number");
    }
    constexpr auto kMost = static_cast<double>(kFar);
    return static_cast<std::int64_t>(std::clamp(number, -kMost, kMost));
}

Shapes outputShapes(const Call& call) {
    Shapes shapes = call.rule().shapes(call);
    if (countOf(shapes) < call.outputCount()) {
        reject("it has {}, but can give only {}", counted(call.outputCount(), "output"),
               shapes.size());
    }
    shapes.resize(call.outputCount());
    return shapes;
}

DataType outputType(const Call& call) {
    return call.rule().type == nullptr ? call.type(call.mainInput()) : call.rule().type(call);
}

bool followsItsRule(const Call& call) {
    const auto agrees = [&](const Shape& shape, ValueId id) {
        return id == ValueId::None || call.model()[id].shape.value_or(shape) == shape;
    };
    try {
        return call.rule().shapes == nullptr ||
               std::ranges::equal(outputShapes(call), call.node().outputs, agrees);
    } catch (const NotKnown&) {
        return true;
    } catch (const Rejection&) {
        return false;
    }
}

Shapes sameShape(const Call& call) {
    return {call.shape()};
}

Shapes dataDependent(const Call& /*call*/) {
    throw NotKnown("gives a shape that depends on the data");
}

DataType valuesThenIndices(const Call& call) {
    return call.output() == 0 ? call.type(0) : DataType::Int64;
}

DataType typeAttribute(const Call& call, std::string_view key, DataType fallback) {
    return call.flag(key) ? dataTypeFromOnnx(call.integer(key, 0)) : fallback;
}

}  // namespace fitscope::ops
