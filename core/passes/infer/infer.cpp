#include "core/passes/infer/infer.hpp"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "core/base/cancel.hpp"
#include "core/base/encoding.hpp"
#include "core/ops/folding.hpp"
#include "core/ops/meaning.hpp"
#include "core/passes/infer/inference.hpp"

namespace fitscope {

std::vector<ValueId> presentOutputs(const Node& node) {
    std::vector<ValueId> outputs = node.outputs;
    std::erase(outputs, ValueId::None);
    return outputs;
}

Inference::Inference(Model& model, const std::vector<InputShape>& inputShapes, std::stop_token stop)
    : model_(model),
      stop_(std::move(stop)),
      shapesGiven_(!inputShapes.empty()),
      marks_(model.values.size()) {
    std::vector<std::optional<Shape>> stored;
    for (const ValueId id : model.main().inputs) {
        stored.push_back(model[id].shape);
    }
    axisSizes_ = setInputShapes(model, inputShapes);
    for (std::size_t index = 0; index < stored.size(); ++index) {
        const ValueId id = model.main().inputs[index];
        marksOf(id) = {.afterUnknown = !model[id].shape,
                       .changed = model[id].shape != stored[index]};
        // A TFLite file is planned for its stored shapes, even along a free axis.
        model.reshaped =
            model.reshaped || (stored[index] && model[id].shape && marksOf(id).changed);
    }
}

void Inference::run() {
    // TFLite's bodies keep their stored shapes, so their callers need not visit them.
    const int count = model_.format == Format::TfLite ? countOf(model_.bodies) : 1;
    for (int body = 0; body < count; ++body) {
        inferBody(body, true);
    }
    warnOfGrownBatch(model_);
    if (model_.reshaped) {
        model_.offlineOffsets.clear();  // They hold only for the sizes that they were made for.
    }
}

void Inference::inferBody(int index, bool live) {
    const Body& body = model_.bodies.at(index);
    const std::vector<bool> needed = liveNodes(body);
    for (std::size_t each = 0; each < body.nodes.size(); ++each) {
        throwIfStopped(stop_);
        inferNode(body.nodes[each], live && needed[each]);
    }
}

std::vector<bool> Inference::liveNodes(const Body& body) const {
    std::vector<bool> live(body.nodes.size(), true);
    if (model_.format == Format::TfLite) {
        return live;  // Its interpreter runs them all.
    }
    std::unordered_set<ValueId> needed(body.outputs.begin(), body.outputs.end());
    for (int index = countOf(body.nodes) - 1; index >= 0; --index) {
        const Node& node = body.nodes[index];
        live[index] =
            roleOf(node) == Role::Random ||
            std::ranges::any_of(node.outputs, [&](auto id) { return needed.contains(id); });
        if (live[index]) {
            const std::vector<ValueId> reads = node.reads();
            needed.insert(reads.begin(), reads.end());
        }
    }
    return live;
}

void Inference::inferNode(const Node& node, bool live) {
    const ops::Entry* entry = ops::findEntry(node);
    const int randomBefore = randomNodes_;
    randomNodes_ += roleOf(node) == Role::Random ? 1 : 0;
    try {
        sizeOutputs(node, live);
        if (randomNodes_ == randomBefore) {
            markConstants(node, entry);
        }
    } catch (const NodeRejection&) {
        throw;
    } catch (const Rejection& rejection) {
        if (live) {
            refuse(node, rejection.what());
        }
        forgetShapes(node);
    }
    noteUnsizedTypes(node, live);
    const bool follows = followsUnknown(node);
    for (const ValueId id : presentOutputs(node)) {
        marksOf(id).afterUnknown = marksOf(id).afterUnknown || follows || !model_[id].shape;
    }
}

void Inference::sizeOutputs(const Node& node, bool live) {
    const ops::Entry* entry = ops::findEntry(node);
    try {
        if (model_.format == Format::TfLite) {
            sizeFromStored(node, entry);
        } else if (entry == nullptr || (entry->rule.shapes == nullptr && !node.domain.empty())) {
            sizeByDeclaration(node);
        } else if (entry->rule.shapes != nullptr) {
            sizeByRule(node, *entry);
        } else if (entry->family == Family::If) {
            sizeIf(node, live);
        } else if (entry->family == Family::Loop) {
            sizeLoop(node, live);
        } else {
            sizeScan(ops::Call(model_, node, *entry), live);
        }
    } catch (const ops::NotKnown& unknown) {
        if (live && !followsUnknown(node)) {
            noteUnknown(node, unknown.what());
        }
    }
}

void Inference::sizeByRule(const Node& node, const ops::Entry& entry) {
    const int count = countOf(node.outputs);
    for (int output = 0; output < count && model_.format == Format::Onnx; ++output) {
        if (node.outputs[output] != ValueId::None) {
            model_[node.outputs[output]].type = ops::outputType({model_, node, entry, output});
        }
    }
    forgetShapes(node);
    const ops::Shapes shapes = ops::outputShapes({model_, node, entry});
    for (int output = 0; output < count; ++output) {
        setShape(node.outputs[output], shapes[output]);
    }
}

void Inference::sizeByDeclaration(const Node& node) {
    bool complete = !model_.reshaped && !followsUnknown(node);
    for (const ValueId id : presentOutputs(node)) {
        model_[id].type = model_[id].declared.type;
        complete = complete && bitWidth(model_[id].type) > 0 &&
                   resolveAxes(model_[id].declared, axisSizes_);
    }
    const std::string type =
        shortened(node.domain.empty() ? node.type : node.domain + "." + node.type);
    if (!complete) {
        throw ops::NotKnown(
            fmt::format("is an operator that fitscope does not know ({}){}", type,
                        model_.reshaped ? ", and the file's shapes are for another input" : ""));
    }
    for (const ValueId id : presentOutputs(node)) {
        setShape(id, resolveAxes(model_[id].declared, axisSizes_).value_or(Shape()));
    }
    if (warnedAbout_.insert(type).second) {
        model_.warnings.push_back(fmt::format(
            "fitscope does not know the operator {}. It uses the output shapes that the file "
            "declares, which may be stale.",
            type));
    }
}

void Inference::markConstants(const Node& node, const ops::Entry* entry) {
    const Role role = roleOf(node);
    if (role == Role::State || (role == Role::Control && model_.format == Format::TfLite)) {
        return;
    }
    const std::vector<ValueId> reads = node.reads();
    // An operator that we do not know may be random, but hardly when it is given weights.
    bool constant = !reads.empty() && (entry != nullptr || model_.format == Format::Onnx);
    for (std::size_t index = 0; index < reads.size(); ++index) {
        const Value& input = model_[reads[index]];
        const bool onlyType =
            entry != nullptr && entry->rule.uses.of(static_cast<int>(index)) == ops::Use::TypeOnly;
        constant =
            constant && (input.constant || onlyType || (role == Role::ShapeOf && input.shape));
    }
    if (!constant) {
        return;
    }
    for (const ValueId id : presentOutputs(node)) {
        model_[id].constant = !model_[id].state;
    }
    if (entry != nullptr && entry->rule.fold != nullptr) {
        foldOutputs(node, *entry);
    }
}

void Inference::foldOutputs(const Node& node, const ops::Entry& entry) {
    const ops::Call first(model_, node, entry);
    // Stored shapes may disagree with a rule, and then its fold does not apply.
    if (model_.format == Format::TfLite && !ops::followsItsRule(first)) {
        return;
    }
    for (int output = 0; output < countOf(node.outputs); ++output) {
        if (node.outputs[output] == ValueId::None) {
            continue;
        }
        Value& value = model_[node.outputs[output]];
        const std::int64_t count = elementCount(value.shape.value_or(Shape()));
        if (output == 0 && (entry.rule.role == Role::View || entry.rule.role == Role::Identity)) {
            value.payload = first.input(0).payload;
        }
        const std::int64_t work = cappedMultiply(count, countOf(node.inputs));
        if (count > limits::kFoldedElements || (foldedElements_ + work > limits::kFoldedTotal &&
                                                count > std::int64_t{2} * limits::kRank)) {
            continue;
        }
        foldedElements_ += work;
        if (std::optional<Numbers> numbers = ops::foldOutput({model_, node, entry, output})) {
            value.numbers = std::make_shared<const Numbers>(std::move(*numbers));
        }
    }
}

void Inference::setShape(ValueId id, const Shape& shape) {
    if (id != ValueId::None) {
        requireSaneShape(shape, model_[id].type, model_[id].name);
        model_[id].shape = shape;
    }
}

void Inference::forgetShapes(const Node& node) {
    for (const ValueId id : presentOutputs(node)) {
        model_[id].shape.reset();
        model_[id].numbers.reset();
    }
}

void Inference::noteUnknown(const Node& node, std::string_view cause) {
    const std::vector<ValueId> outputs = presentOutputs(node);
    auto lacking = std::ranges::find_if(outputs, [&](ValueId id) { return !model_[id].shape; });
    if (lacking == outputs.end() && !outputs.empty()) {
        lacking = outputs.begin();
    }
    if (lacking != outputs.end()) {
        model_.unknowns.push_back(
            {*lacking, describe(node) + " " +
                           std::string(cause.empty() ? "reads a tensor of unknown size" : cause)});
    }
}

// A shape says nothing about size when the elements have none.
void Inference::noteUnsizedTypes(const Node& node, bool live) {
    std::vector<ValueId> touched = live ? node.reads() : std::vector<ValueId>();
    bool explained = !live || followsUnknown(node);
    std::ranges::copy(presentOutputs(node), std::back_inserter(touched));
    for (const ValueId id : touched) {
        Value& value = model_[id];
        if (!value.shape || value.sized() || value.type == DataType::Resource) {
            continue;
        }
        if (!std::exchange(explained, true)) {
            model_.unknowns.push_back(
                {id,
                 fmt::format("'{}' holds text or another type whose size fitscope does not know",
                             shortened(value.name))});
        }
        value.shape.reset();
        value.numbers.reset();
        marksOf(id).afterUnknown = true;
    }
}

bool Inference::followsUnknown(const Node& node) const {
    const auto marked = [&](ValueId id) {
        return id != ValueId::None && marks_[indexOf(id)].afterUnknown;
    };
    return std::ranges::any_of(node.inputs, marked) || std::ranges::any_of(node.captures, marked) ||
           std::ranges::any_of(node.outputs, marked);
}

void Inference::refuse(const Node& node, std::string_view cause) const {
    throw NodeRejection(
        fmt::format("{}{}: {}", shapesGiven_ ? "the model cannot take this input shape, at " : "",
                    describe(node), cause));
}

Result<Model> inferShapes(Model model, const std::vector<InputShape>& inputShapes,
                          const std::stop_token& stop) {
    const std::string path = model.path;
    Result<Model> inferred = catchRejection([&] {
        Inference(model, inputShapes, stop).run();
        return std::move(model);
    });
    if (!inferred) {
        return inFile(inferred.error(), path);
    }
    return inferred;
}

}  // namespace fitscope
