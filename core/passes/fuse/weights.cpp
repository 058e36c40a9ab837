#include "core/passes/fuse/weights.hpp"

#include <algorithm>

#include "core/base/ranges.hpp"

namespace fitscope {

std::vector<int> WeightTable::weightInputs(const Step& step) const {
    std::vector<int> found;
    const Node& node = *step.node;
    // A runtime needs only the scale and shift that BatchNormalization's four inputs fold to.
    const int count =
        std::min(countOf(node.inputs), step.role == Role::BatchNorm ? 3 : countOf(node.inputs));
    for (int at = 0; at < count; ++at) {
        const ValueId id = node.inputs[at];
        if (id != ValueId::None && steps_.isConstant(id) && !model_[id].state &&
            !isOneOf(useOfInput(node, at), {ops::Use::Setting, ops::Use::TypeOnly})) {
            found.push_back(at);
        }
    }
    return found;
}

WeightId WeightTable::weightFor(ValueId id, ops::Use use) {
    const Value& value = model_[steps_.stored(id)];
    const auto key =
        value.payload && value.payload->length > 0
            ? std::tuple(value.payload->file, value.payload->offset, value.payload->length)
            : std::tuple(std::string(), Bytes{indexOf(steps_.stored(id))}, Bytes{-1});
    if (const auto found = known_.find(key); found != known_.end()) {
        return found->second;
    }
    Weight weight{value.shape ? elementCount(*value.shape) : 0, value.type};
    weight.value = steps_.stored(id);
    if (use != ops::Use::Data) {
        weight.use = use == ops::Use::Filter ? WeightUse::Filter : WeightUse::Bias;
    }
    if (const Node* dequantizer = steps_.dequantizerOf(id)) {
        weight.scaleCount = quantizationOf(model_, *dequantizer).scaleCount;
    } else if (value.quantization) {
        weight.scaleCount = value.quantization->scaleCount;
    }
    return known_[key] = network_.add(weight);
}

std::vector<WeightId> WeightTable::weightsOf(const Step& step) {
    std::vector<WeightId> weights;
    for (const int at : weightInputs(step)) {
        weights.push_back(weightFor(step.node->inputs[at], useOfInput(*step.node, at)));
    }
    return weights;
}

bool WeightTable::arePerChannel(const Step& step, const GridAxes& grid) const {
    const std::optional<Shape>& result = model_[step.makes.at(0)].shape;
    return result && std::ranges::all_of(weightInputs(step), [&](int at) {
               const Shape shape = model_[step.node->inputs[at]].shape.value_or(*result);
               const auto longest = std::ranges::max_element(shape);
               const int axis = countOf(*result) - static_cast<int>(shape.end() - longest);
               return elementCount(shape) <= 1 ||
                      (elementCount(shape) == *longest && !contains(grid, axis));
           });
}

bool WeightTable::hasFloatWeights(const Step& step) const {
    return std::ranges::any_of(weightInputs(step), [&](int at) {
        return useOfInput(*step.node, at) != ops::Use::Bias && step.role != Role::BatchNorm &&
               isFloat(model_[steps_.stored(step.node->inputs[at])].type);
    });
}

Tensor tensorFor(const Model& model, ValueId id) {
    const Value& value = model[id];
    return {.name = value.name,
            .shape = value.sized() ? value.shape : std::nullopt,
            .type = value.type,
            .quantization = value.quantization,
            .value = id};
}

std::vector<Tensor> statesOf(const Model& model) {
    std::vector<Tensor> states;
    for (const ValueId id : IdRange<ValueId>{countOf(model.values)}) {
        if (model[id].state && model[id].type != DataType::Resource) {
            states.push_back(tensorFor(model, id));
        }
    }
    std::map<ValueId, std::string> handles;
    std::map<std::string, Tensor> variables;
    for (const Body& body : model.bodies) {
        for (const Node& node : body.nodes) {
            const ValueId result = node.outputs.empty() ? ValueId::None : node.outputs[0];
            const Family family = familyOf(node);
            const ValueId content = family == Family::ReadVariable ? result : node.input(1);
            if (family == Family::VarHandle) {
                handles[result] = node.text("container") + "/" + node.text("shared_name");
            } else if (isOneOf(family, {Family::ReadVariable, Family::AssignVariable}) &&
                       content != ValueId::None && handles.contains(node.input(0))) {
                Tensor& variable = variables[handles[node.input(0)]];
                if (variable.bytes() <= model[content].bytes()) {
                    variable = tensorFor(model, content);
                }
            }
        }
    }
    for (auto& [name, variable] : variables) {
        variable.name = name.substr(name.starts_with('/') ? 1 : 0);
        states.push_back(std::move(variable));
    }
    return states;
}

}  // namespace fitscope
