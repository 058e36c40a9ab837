#include "core/passes/infer/inputs.hpp"

#include <algorithm>
#include <array>

#include "core/base/encoding.hpp"
#include "core/base/rejection.hpp"
#include "core/base/text.hpp"

namespace fitscope {
namespace {

// Some exporters call every free axis "?", which says nothing about their being equal.
bool namesOneSize(const DeclaredAxis& axis) {
    return !axis.size && !axis.name.empty() && axis.name != "?" && axis.name != "None" &&
           axis.name != "-1";
}

std::string inputNames(const Model& model) {
    std::vector<std::string> names;
    for (const ValueId id : model.main().inputs) {
        names.push_back(fmt::format("'{}'", shortened(model[id].name)));
    }
    return names.empty() ? "none" : listInWords(names);
}

ValueId findInput(const Model& model, const std::string& name) {
    const std::vector<ValueId>& inputs = model.main().inputs;
    if (name.empty() && inputs.size() == 1) {
        return inputs.front();
    }
    if (name.empty()) {
        reject("--input-shape must name an input, as in NAME:1x3x224x224. The inputs are {}",
               inputNames(model));
    }
    const auto found = std::ranges::find(inputs, name, [&](ValueId id) { return model[id].name; });
    if (found == inputs.end()) {
        reject("the model has no input '{}'. Its inputs are {}", shortened(name),
               inputNames(model));
    }
    return *found;
}

void applyGivenShape(Model& model, Value& input, const Shape& shape, AxisSizes& sizes) {
    requireSaneShape(shape, input.type, input.name);
    input.shape = shape;
    if (!input.declared.axes) {
        return;
    }
    const std::vector<DeclaredAxis>& axes = *input.declared.axes;
    if (axes.size() != shape.size()) {
        reject("input '{}' has rank {}, so it cannot take the shape {}", shortened(input.name),
               axes.size(), formatShape(shape));
    }
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        model.reshaped = model.reshaped || axes[axis].size.value_or(shape[axis]) != shape[axis];
        if (namesOneSize(axes[axis])) {
            sizes.emplace(axes[axis].name, shape[axis]);
        }
    }
}

bool nameSuggests(const DeclaredAxis& axis, std::string_view word) {
    return mentions(lowercase(axis.name), word);
}

// The axis that is named so, or else the first, unless that is evidently a length.
bool isBatchAxis(const std::vector<DeclaredAxis>& axes, std::size_t index) {
    const auto namedBatch = [](const DeclaredAxis& axis) { return nameSuggests(axis, "batch"); };
    if (std::ranges::any_of(axes, namedBatch)) {
        return namedBatch(axes[index]);
    }
    constexpr std::array kLengths = {"seq", "time", "len", "frame", "height", "width", "token"};
    const auto suggests = [&](const char* word) { return nameSuggests(axes[index], word); };
    return index == 0 && axes.size() > 1 && std::ranges::none_of(kLengths, suggests) &&
           lowercase(axes[index].name) != "h" && lowercase(axes[index].name) != "t";
}

std::string axisLabel(const DeclaredAxis& axis, std::size_t index) {
    return namesOneSize(axis) ? fmt::format("'{}'", shortened(axis.name)) : std::to_string(index);
}

void applyDeclaredShape(Model& model, ValueId id, AxisSizes& sizes) {
    Value& input = model[id];
    const std::string name = shortened(input.name);
    input.shape.reset();
    if (!input.declared.axes) {
        model.unknowns.push_back(
            {id, fmt::format("input '{}' has no shape; set one with --input-shape", name)});
        return;
    }
    const std::vector<DeclaredAxis>& axes = *input.declared.axes;
    Shape shape;
    std::vector<std::string> unset;
    std::vector<std::string> pattern;
    for (std::size_t index = 0; index < axes.size(); ++index) {
        const DeclaredAxis& axis = axes[index];
        std::optional<std::int64_t> size = axis.size;
        // An exporter that calls all free axes "dynamic" does not mean a 1x1 image.
        const bool shared =
            namesOneSize(axis) && std::ranges::count(axes, axis.name, &DeclaredAxis::name) == 1;
        if (shared && sizes.contains(axis.name)) {
            size = sizes.at(axis.name);
        } else if (!size && isBatchAxis(axes, index)) {
            size = 1;
            if (shared) {
                sizes.emplace(axis.name, 1);
            }
            model.warnings.push_back(fmt::format(
                "Axis {} of input '{}' is unset, and is taken as a batch of 1. Change it with "
                "--input-shape.",
                axisLabel(axis, index), name));
        } else if (!size) {
            unset.push_back(axisLabel(axis, index));
        }
        shape.push_back(size.value_or(1));
        pattern.push_back(size ? std::to_string(*size) : "?");
    }
    requireSaneShape(shape, input.type, input.name);
    if (unset.empty()) {
        input.shape = shape;
        return;
    }
    model.unknowns.push_back(
        {id,
         fmt::format("input '{}' ({}) leaves {} {} unset; give its shape with --input-shape", name,
                     join(pattern, "x"), unset.size() == 1 ? "axis" : "axes", listInWords(unset))});
}

}  // namespace

AxisSizes setInputShapes(Model& model, const std::vector<InputShape>& inputShapes) {
    std::map<ValueId, Shape> given;
    for (const InputShape& each : inputShapes) {
        given[findInput(model, each.name)] = each.shape;
    }
    AxisSizes sizes;
    for (const auto& [id, shape] : given) {
        applyGivenShape(model, model[id], shape, sizes);
    }
    for (const ValueId id : model.main().inputs) {
        Value& input = model[id];
        if (bitWidth(input.type) == 0) {
            input.shape.reset();
            model.unknowns.push_back(
                {id, fmt::format("input '{}' holds text, a sequence or another type whose size "
                                 "fitscope does not know",
                                 shortened(input.name))});
        } else if (!given.contains(id)) {
            applyDeclaredShape(model, id, sizes);
        }
        if (input.shape && elementCount(*input.shape) == 0) {
            model.warnings.push_back(fmt::format(
                "Input '{}' is empty ({}). If the 0 stands for a free axis, set it with "
                "--input-shape.",
                shortened(input.name), formatShape(*input.shape)));
        }
    }
    return sizes;
}

std::optional<Shape> resolveAxes(const Declaration& declared, const AxisSizes& sizes) {
    Declaration resolved = declared;
    if (resolved.axes) {
        for (DeclaredAxis& axis : *resolved.axes) {
            if (namesOneSize(axis) && sizes.contains(axis.name)) {
                axis.size = sizes.at(axis.name);
            }
        }
    }
    return resolved.fixedShape();
}

void warnOfGrownBatch(Model& model) {
    const auto hasBatchOfOne = [&](ValueId id) {
        const Shape shape = model[id].shape.value_or(Shape());
        return shape.empty() || shape.front() == 1;
    };
    if (!model.reshaped || !std::ranges::all_of(model.main().inputs, hasBatchOfOne)) {
        return;
    }
    for (const ValueId id : model.main().outputs) {
        const Value& output = model[id];
        // An output with no declared shape is taken to have a batch.
        const std::vector<DeclaredAxis> axes =
            output.declared.axes.value_or(std::vector<DeclaredAxis>(2));
        if (!hasBatchOfOne(id) && axes.size() > 1 && axes.front().size.value_or(1) == 1) {
            model.warnings.push_back(
                fmt::format("At this input shape, output '{}' becomes {}: a layer of fixed width "
                            "has turned the extra pixels into a batch. Export the model at this "
                            "size instead.",
                            shortened(output.name), formatShape(output.shape.value_or(Shape()))));
            return;
        }
    }
}

std::vector<ValueId> unsetInputs(const Model& model) {
    std::vector<ValueId> unset = model.main().inputs;
    std::erase_if(unset,
                  [&](ValueId id) { return model[id].shape || bitWidth(model[id].type) == 0; });
    return unset;
}

}  // namespace fitscope
