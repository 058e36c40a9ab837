#include <algorithm>

#include "core/ops/axes.hpp"
#include "core/ops/folding.hpp"

namespace fitscope::ops {
namespace {

// Old exporters leave empty one-axis tensors among the parts, and runtimes skip them.
std::vector<int> concatParts(const Call& call) {
    std::vector<int> parts = call.dataInputs();
    const int first = parts.front();
    std::erase_if(parts, [&](int input) { return call.shape(input) == Shape{0}; });
    return parts.empty() ? std::vector{first} : parts;
}

Shapes concatShapes(const Call& call) {
    const std::vector<int> parts = concatParts(call);
    const Shape& first = call.shape(parts.front());
    const int axis = normalAxis(call.integer("axis", 1), countOf(first));
    std::int64_t length = 0;
    for (const int input : parts) {
        const Shape& part = call.shape(input);
        if (part.size() != first.size() || withAxis(part, axis, first[axis]) != first) {
            reject("it cannot join {} and {} along axis {}", formatShape(first), formatShape(part),
                   axis);
        }
        length = cappedAdd(length, part[axis]);
    }
    return {withAxis(first, axis, length)};
}

void concatGeometry(const Call& call, Operator& op) {
    if (concatParts(call) == call.dataInputs()) {
        op.axis = call.axis(1);
        op.carriedAxes = carryAllBut(call.rank(), {op.axis});
    }
}

// Also stacks, since both take one block from each input in turn.
Numbers foldConcat(const Call& call) {
    const int fallback = call.family() == Family::Pack ? 0 : 1;
    const int axis = normalAxis(call.integer("axis", fallback), countOf(call.result()));
    const std::int64_t blocks = elementCount(partOf(call.result(), 0, axis));
    const std::vector<int> inputs = call.dataInputs();
    Numbers numbers;
    for (std::int64_t block = 0; block < blocks; ++block) {
        for (const int input : inputs) {
            const Numbers& part = call.numbers(input);
            const std::int64_t length = countOf(part) / blocks;
            std::copy_n(part.begin() + (block * length), length, std::back_inserter(numbers));
        }
    }
    return numbers;
}

Shapes packShapes(const Call& call) {
    const std::vector<int> parts = call.dataInputs();
    for (const int input : parts) {
        if (call.shape(input) != call.shape()) {
            reject("it cannot stack {} and {}", formatShape(call.shape()),
                   formatShape(call.shape(input)));
        }
    }
    const int axis = normalAxis(call.integer("axis", 0), call.rank() + 1);
    return {withNewAxis(call.shape(), axis, countOf(parts))};
}

int splitAxis(const Call& call) {
    const std::string& type = call.node().type;
    if (type == "SPLIT" || type == "SPLIT_V") {
        return normalAxis(call.integerAt(type == "SPLIT" ? 0 : 2), call.rank());
    }
    return call.axis(0);
}

Shape splitLengths(const Call& call) {
    const std::int64_t whole = call.shape()[splitAxis(call)];
    const int count = std::max(call.outputCount(), 1);
    Shape lengths = call.list("split", call.mainInput() == 0 ? 1 : kNone).value_or(Shape());
    if (lengths.empty()) {
        // Only num_outputs allows a shorter last part.
        lengths.assign(count, call.flag("num_outputs") ? ceilDivide(whole, count)
                                                       : dividedEvenly(whole, count));
        lengths.back() = -1;
    }
    requireLength(lengths, count, "split");
    const auto open = std::ranges::find(lengths, -1);
    std::int64_t total = 0;
    for (const std::int64_t length : lengths) {
        total = cappedAdd(total, std::max<std::int64_t>(length, 0));
    }
    if (open != lengths.end() && total <= whole) {
        *open = whole - total;
    } else if (total != whole) {
        reject("its parts add up to {}, but the axis has {}", total, whole);
    }
    if (std::ranges::min(lengths) < 0) {
        reject("one of its parts has a negative length");
    }
    return lengths;
}

Shapes splitShapes(const Call& call) {
    const int axis = splitAxis(call);
    Shapes shapes;
    for (const std::int64_t length : splitLengths(call)) {
        shapes.push_back(withAxis(call.shape(), axis, length));
    }
    return shapes;
}

void splitGeometry(const Call& call, Operator& op) {
    op.axis = splitAxis(call);
    op.carriedAxes = carryAllBut(call.rank(), {op.axis});
}

Numbers foldSplit(const Call& call) {
    if (call.outputCount() > limits::kRank) {  // More than any shape has.
        throw NotKnown("");
    }
    const int axis = splitAxis(call);
    const Shape lengths = splitLengths(call);
    std::int64_t start = 0;
    for (int part = 0; part < call.output(); ++part) {
        start += lengths[part];
    }
    return generate(withAxis(call.shape(), axis, lengths[call.output()]), [&](const Shape& at) {
        return elementOf(call, call.mainInput(), withAxis(at, axis, at[axis] + start));
    });
}

Shapes unpackShapes(const Call& call) {
    const int axis = call.axis(0);
    if (call.shape()[axis] != call.outputCount()) {
        reject("it has {} outputs for an axis of {}", call.outputCount(), call.shape()[axis]);
    }
    Shapes shapes(call.outputCount(), reduced(call.shape(), {axis}, false));
    return shapes;
}

}  // namespace

Rules joiningRules() {
    return {
        {.names = "Concat seq.Concat tf.CONCATENATION=Concat",
         .role = Role::Concat,
         .shapes = concatShapes,
         .geometry = concatGeometry,
         .fold = foldConcat},
        {.names = "ms.QLinearConcat=Concat",
         .role = Role::Concat,
         .shapes = concatShapes,
         .uses = {{Setting, Setting, Data, Setting, Setting}, 3},
         .geometry = concatGeometry},
        {.names = "seq.Stack=Pack tf.PACK=Pack", .shapes = packShapes, .fold = foldConcat},
        {.names = "Split tf.SPLIT_V=Split",
         .role = Role::Split,
         .shapes = splitShapes,
         .uses = {Data, Setting},
         .geometry = splitGeometry,
         .fold = foldSplit},
        {.names = "tf.SPLIT=Split",
         .role = Role::Split,
         .shapes = splitShapes,
         .uses = {Setting, Data},
         .geometry = splitGeometry,
         .fold = foldSplit},
        {.names = "tf.UNPACK=Unpack", .shapes = unpackShapes, .fold = foldSplit},
    };
}

}  // namespace fitscope::ops
