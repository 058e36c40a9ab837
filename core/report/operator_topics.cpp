#include "core/report/operator_topics.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/ranges.h>

#include "core/base/encoding.hpp"
#include "core/base/text.hpp"
#include "core/graph/dependencies.hpp"
#include "core/passes/whatif/image.hpp"
#include "core/report/cells.hpp"

namespace fitscope {
namespace {

void addFact(Table& facts, std::string label, std::string text) {
    facts.rows.push_back({{std::move(label)}, {std::move(text)}});
}

// "1 all round", or each axis's two ends.
std::string paddingText(const Shape& before, const Shape& after) {
    if (before == after && std::ranges::count(before, before.front()) == countOf(before)) {
        return before.front() == 0 ? "none" : fmt::format("{} all round", before.front());
    }
    return fmt::format("{} before, {} after", formatShape(before, "×"), formatShape(after, "×"));
}

void addWindow(Table& facts, const Network& network, const Operator& op) {
    // Past two spatial axes, only the nodes' attributes tell the whole window.
    if (!isOneOf(op.role, {Role::Conv, Role::ConvTranspose, Role::Pool}) || op.inputs.empty() ||
        op.outputs.empty() || !isOneOf(network.inputOf(op).rank(), {3, 4}) ||
        network.outputOf(op).rank() != network.inputOf(op).rank()) {
        return;
    }
    Shape kernel;
    Shape stride;
    Shape dilation;
    Shape before;
    Shape after;
    for (const int axis : op.ownGrid) {
        if (axis == kNone || axis >= countOf(op.sliding)) {
            continue;
        }
        const Sliding& sliding = op.sliding[axis];
        const std::int64_t covered =
            ((network.outputOf(op).shape.value()[axis] - 1) * sliding.stride) + sliding.span();
        kernel.push_back(sliding.kernel);
        stride.push_back(sliding.stride);
        dilation.push_back(sliding.dilation);
        before.push_back(sliding.pad);
        after.push_back(std::max<std::int64_t>(
            covered - sliding.pad - network.inputOf(op).shape.value()[axis], 0));
    }
    if (kernel.empty()) {
        return;
    }
    addFact(facts, "Kernel", formatShape(kernel, "×"));
    addFact(facts, "Stride", formatShape(stride, "×"));
    if (op.role != Role::ConvTranspose) {
        addFact(facts, "Padding used", paddingText(before, after));
    }
    addFact(facts, "Dilation", formatShape(dilation, "×"));
}

void addWeights(Table& facts, const Analysis& analysis, const Operator& op) {
    static constexpr std::array kUses = {"Filter", "Bias", "Constant"};
    constexpr int kMostWeights = 8;
    const Network& network = analysis.network();
    for (const WeightId id : op.weights | std::views::take(kMostWeights)) {
        const Weight& weight = network.weights[id];
        // A what-if changes the count, and leaves the file's shape behind.
        const std::optional<Shape> shape =
            weight.value == ValueId::None ? std::nullopt : analysis.model()[weight.value].shape;
        const bool stored = shape && elementCount(*shape) == weight.elements;
        addFact(facts, kUses.at(static_cast<std::size_t>(weight.use)),
                fmt::format("{} {}", stored ? shapeText(shape) : formatCount(weight.elements),
                            nameOf(weight.type)));
    }
    if (const Weight* filter = network.weightOf(op, WeightUse::Filter);
        filter != nullptr && filter->scaleCount > 0) {
        addFact(facts, "Quantized",
                filter->scaleCount == 1
                    ? "per tensor"
                    : fmt::format("per channel, {} scales", filter->scaleCount));
    }
    if (!op.weights.empty()) {
        addFact(facts, "Weights", formatSize(network.weightBytes(op)));
    }
}

void addReceptiveField(Table& facts, const Network& network, const Operator& op) {
    const Result<TensorId> input = imageInput(network);
    if (!input || op.outputs.empty() || !network.fullySized() || !canFollowPixels(network)) {
        return;
    }
    const Tensor& image = network.tensors[*input];
    Shape field;
    bool whole = true;
    for (const int axis : {kRows, kColumns}) {
        const Dependencies dependencies = dependenciesOn(network, *input, axis);
        if (const std::optional<OpId> hider = dependencies.hiddenBy[op.outputs[0]]) {
            addFact(facts, "Receptive field",
                    fmt::format("not known past {} {}", *hider,
                                shortened(network.operators[*hider].type, 16)));
            return;
        }
        if (image.gridAxes.at(axis) != kNone) {
            field.push_back(dependencies.widest(op.outputs[0]));
            whole = whole && field.back() == image.extent(axis);
        }
    }
    if (!contains(field, 0)) {
        addFact(facts, "Receptive field", whole ? "the whole input" : formatShape(field, "×"));
    }
}

std::string attributeText(const Attribute& attribute) {
    constexpr std::size_t kLongest = 60;
    std::string value = attribute.text;
    if (!attribute.integers.empty()) {
        value = fmt::format("{}", fmt::join(attribute.integers | std::views::take(kLongest), " "));
    } else if (!attribute.floats.empty()) {
        value =
            fmt::format("{:.6g}", fmt::join(attribute.floats | std::views::take(kLongest), " "));
    }
    return value.empty()
               ? shortened(attribute.name)
               : fmt::format("{} {}", shortened(attribute.name), shortened(value, kLongest));
}

}  // namespace

Table operatorFacts(const Analysis& analysis, OpId op) {
    const Network& network = analysis.network();
    const Operator& own = network.operators[op];
    Table facts{{{""}, {""}}};
    addWindow(facts, network, own);
    if (isOneOf(own.role, {Role::Conv, Role::ConvTranspose})) {
        const bool depthwise =
            own.groups > 1 && !own.inputs.empty() && own.groups == network.inputOf(own).depth();
        addFact(facts, "Groups", fmt::format("{}{}", own.groups, depthwise ? ", depthwise" : ""));
    }
    addWeights(facts, analysis, own);
    if (own.macs > 0 || (own.reach == Reach::Unsized && hasFilter(own.role))) {
        addFact(facts, "MACs",
                own.reach == Reach::Unsized
                    ? "unknown"
                    : fmt::format("{}, {} of all", formatMagnitude(own.macs),
                                  shareText(ratioOf(own.macs, network.macs()))));
    }
    addReceptiveField(facts, network, own);
    return facts;
}

Blocks nodesTopic(const Analysis& analysis, OpId op) {
    constexpr int kMostNodes = 12;
    constexpr int kMostAttributes = 16;
    const std::vector<NodeId>& nodes = analysis.network().operators[op].nodes;
    Blocks content;
    for (const NodeId id : nodes | std::views::take(kMostNodes)) {
        const Node& node = analysis.model()[id];
        std::vector<std::string> attributes;
        for (const Attribute& attribute : node.attributes | std::views::take(kMostAttributes)) {
            attributes.push_back(attributeText(attribute));
        }
        content.addText(fmt::format("{}  {}", shortened(node.type), shortened(node.name, 200)));
        content.addText(join(attributes, ", "), true);
    }
    if (countOf(nodes) > kMostNodes) {
        content.addText(fmt::format("And {} more.", countOf(nodes) - kMostNodes), true);
    }
    if (nodes.empty()) {
        content.addText("No node: it is added for this analysis.", true);
    }
    Blocks topic;
    topic.addTopic(
        nodes.size() > 1 ? "In the file: " + counted(countOf(nodes), "node") : "In the file",
        content);
    return topic;
}

}  // namespace fitscope
