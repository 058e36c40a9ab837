#include "core/graph/network.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace fitscope {
namespace {

// Keeps the items that `ids` name, in their order, and returns each old id's new one.
template <typename Id, typename Item>
IdVector<Id, std::optional<Id>> keepOnly(IdVector<Id, Item>& items, const std::vector<Id*>& ids) {
    IdVector<Id, std::optional<Id>> renamed(items.size());
    IdVector<Id, Item> kept;
    for (Id* id : ids) {
        if (!renamed[*id]) {
            renamed[*id] = kept.add(std::move(items[*id]));
        }
        *id = renamed[*id].value();
    }
    items = std::move(kept);
    return renamed;
}

template <typename Id>
void addAddresses(std::vector<Id*>& addresses, std::vector<Id>& ids) {
    for (Id& id : ids) {
        addresses.push_back(&id);
    }
}

void removeDeadOperators(Network& network) {
    ByTensor<bool> wanted(network.tensors.size());
    for (const TensorId id : network.outputs) {
        wanted[id] = true;
    }
    std::vector<Operator> kept;
    for (int index = network.size() - 1; index >= 0; --index) {
        Operator& op = network.operators[index];
        if (op.role == Role::State || op.role == Role::Random || op.outputs.empty() ||
            std::ranges::any_of(op.outputs, [&](TensorId id) { return wanted[id]; })) {
            for (const TensorId id : op.inputs) {
                wanted[id] = true;
            }
            kept.push_back(std::move(op));
        }
    }
    std::ranges::reverse(kept);
    network.operators = std::move(kept);
}

}  // namespace

std::vector<std::string> Operator::fusedNames() const {
    std::vector<std::string> names;
    names.reserve(fused.size());
    for (const FusedStep& step : fused) {
        names.emplace_back(step.family == Family::Other ? "Activation" : nameOf(step.family));
    }
    return names;
}

GridSize Network::loopGrid(const Operator& op) const {
    if (!isTileable(op.reach)) {
        return {1, 1};
    }
    return (op.reach == Reach::Reduce ? inputOf(op) : outputOf(op)).grid();
}

Sliding Network::slidingOf(const Operator& op, int axis) const {
    const int inputAxis = op.inputs.empty() ? kNone : inputOf(op).gridAxes[axis];
    return inputAxis == kNone || op.sliding.empty() ? Sliding() : op.sliding[inputAxis];
}

std::int64_t Network::joinOffset(const Operator& op, int input, int axis) const {
    std::int64_t offset = 0;
    for (int before = 0; before < input && outputOf(op).gridAxes[axis] == op.axis; ++before) {
        offset += tensors[op.inputs[before]].extent(axis);
    }
    return offset;
}

Bytes Network::weightBytes(const Operator& op) const {
    Bytes total = 0;
    for (const WeightId id : op.weights) {
        total = cappedAdd(total, weights[id].bytes());
    }
    return total;
}

const Weight* Network::weightOf(const Operator& op, WeightUse use) const {
    const auto found =
        std::ranges::find(op.weights, use, [&](WeightId id) { return weights[id].use; });
    return found == op.weights.end() ? nullptr : &weights[*found];
}

Bytes Network::accumulatorBytes(const Operator& op) const {
    return op.reach == Reach::Reduce ? aligned(4 * outputOf(op).elements()) : 0;
}

Bytes Network::weightBytes() const {
    Bytes total = 0;
    for (const Weight& weight : weights) {
        total = cappedAdd(total, weight.bytes());
    }
    return total;
}

std::int64_t Network::parameterCount() const {
    std::int64_t total = 0;
    for (const Weight& weight : weights) {
        total = cappedAdd(total, weight.elements);
    }
    return total;
}

std::int64_t Network::macs() const {
    std::int64_t total = 0;
    for (const Operator& op : operators) {
        total = cappedAdd(total, op.macs);
    }
    return total;
}

Bytes Network::stateBytes() const {
    Bytes total = 0;
    for (const Tensor& state : states) {
        total += aligned(state.bytes());
    }
    return total;
}

bool Network::fullySized() const {
    const auto sized = [](const Tensor& tensor) { return tensor.shape.has_value(); };
    return std::ranges::all_of(tensors, sized) && std::ranges::all_of(states, sized);
}

DataType Network::mainType() const {
    for (const TensorId id : inputs) {
        if (!tensors[id].shape && tensors[id].type != DataType::Unknown) {
            return tensors[id].type;  // The few sizes that are known would say little.
        }
    }
    std::map<DataType, std::int64_t> elements;
    // Scratch is bytes whatever the model computes in, and nothing reads it.
    std::set<TensorId> handedOn(outputs.begin(), outputs.end());
    for (const Operator& op : operators) {
        handedOn.insert(op.inputs.begin(), op.inputs.end());
    }
    for (const TensorId id : handedOn) {
        if (tensors[id].type != DataType::Unknown) {
            elements[tensors[id].type] += tensors[id].elements() + 1;
        }
    }
    const auto most =
        std::ranges::max_element(elements, {}, [](const auto& entry) { return entry.second; });
    return most == elements.end() ? DataType::Unknown : most->first;
}

std::vector<std::optional<OpId>> operatorsOfNodes(const Model& model, const Network& network) {
    std::vector<std::optional<OpId>> operators(model.main().nodes.size());
    for (const OpId op : network.ops()) {
        for (const NodeId node : network.operators[op].nodes) {
            if (node.body == 0) {
                operators.at(node.index) = op;
            }
        }
    }
    return operators;
}

void removeUnused(Network& network, bool keepOperators) {
    if (!keepOperators) {
        removeDeadOperators(network);
    }
    std::vector<TensorId*> tensorIds;
    std::vector<WeightId*> weightIds;
    addAddresses(tensorIds, network.inputs);
    for (Operator& op : network.operators) {
        addAddresses(tensorIds, op.inputs);
        addAddresses(tensorIds, op.outputs);
        addAddresses(weightIds, op.weights);
    }
    addAddresses(tensorIds, network.outputs);
    keepOnly(network.weights, weightIds);
    const auto renamed = keepOnly(network.tensors, tensorIds);
    for (Tensor& tensor : network.tensors) {
        if (tensor.viewOf != TensorId::None) {
            tensor.viewOf = renamed[tensor.viewOf].value_or(TensorId::None);
        }
    }
}

}  // namespace fitscope
