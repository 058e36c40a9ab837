#include "core/passes/rewrite/integer_ends.hpp"

#include <algorithm>
#include <optional>
#include <unordered_map>

#include "core/base/ranges.hpp"
#include "core/ops/meaning.hpp"

namespace fitscope {
namespace {

// A conversion between one of the model's ends and the integers that can take its place.
struct FloatEnd {
    ValueId outer;
    ValueId inner;
};

using ReaderCounts = std::unordered_map<ValueId, int>;

std::optional<FloatEnd> floatEndAt(const Model& model, const Node& node, ReaderCounts& readers) {
    const Body& body = model.main();
    const ValueId from = node.input(0);
    const ValueId to = node.outputs.size() == 1 ? node.outputs[0] : ValueId::None;
    if (from == ValueId::None || to == ValueId::None || model[from].constant) {
        return std::nullopt;
    }
    const auto isEnd = [&](ValueId id) {
        return contains(body.inputs, id) || contains(body.outputs, id);
    };
    if (roleOf(node) == Role::Quantize && isFloat(model[from].type) && readers[from] == 1 &&
        contains(body.inputs, from) && !contains(body.outputs, from) && !isEnd(to)) {
        return FloatEnd{from, to};
    }
    if (roleOf(node) == Role::Dequantize && isInteger(model[from].type) && readers[to] == 0 &&
        contains(body.outputs, to) && !isEnd(from)) {
        return FloatEnd{to, from};
    }
    return std::nullopt;
}

void takePlace(Model& model, const Node& conversion, const FloatEnd& end) {
    Value& outer = model[end.outer];
    Value& inner = model[end.inner];
    inner.quantization = quantizationOf(model, conversion);
    inner.declared = {inner.type, outer.declared.axes};
    std::swap(inner.name, outer.name);
    outer.removed = true;
    outer.listed = false;
    std::ranges::replace(model.bodies.front().inputs, end.outer, end.inner);
    std::ranges::replace(model.bodies.front().outputs, end.outer, end.inner);
    for (Unknown& unknown : model.unknowns) {
        unknown.value = unknown.value == end.outer ? end.inner : unknown.value;
    }
}

}  // namespace

bool removeFloatEnds(Model& model) {
    std::vector<Node>& nodes = model.bodies.front().nodes;
    ReaderCounts readers;
    for (const Node& node : nodes) {
        for (const ValueId id : node.reads()) {
            ++readers[id];
        }
    }
    std::vector<Node> kept;
    for (Node& node : nodes) {
        // An offline plan holds only for the lives that it was made for, and an end lives longer.
        const bool isOutermost =
            roleOf(node) == Role::Quantize
                ? kept.empty()
                : std::all_of(&node, nodes.data() + nodes.size(),
                              [](const Node& later) { return roleOf(later) == Role::Dequantize; });
        const std::optional<FloatEnd> end = floatEndAt(model, node, readers);
        if (end && (model.offlineOffsets.empty() || isOutermost)) {
            takePlace(model, node, *end);
        } else {
            kept.push_back(std::move(node));
        }
    }
    const bool any = kept.size() < nodes.size();
    nodes = std::move(kept);
    return any;
}

}  // namespace fitscope
