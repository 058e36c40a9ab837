#include "core/runtimes/tflm/demand.hpp"

#include <algorithm>
#include <map>

#include "core/base/limits.hpp"
#include "core/graph/lifetimes.hpp"
#include "core/runtimes/tflm/kernels.hpp"

namespace fitscope::tflm {
namespace {

constexpr std::string_view kMovingKernels =
    "RESHAPE SQUEEZE EXPAND_DIMS TRANSPOSE PAD PADV2 MIRROR_PAD SLICE STRIDED_SLICE SPLIT SPLIT_V "
    "PACK UNPACK CONCATENATION SHAPE CALL_ONCE VAR_HANDLE READ_VARIABLE ASSIGN_VARIABLE";

// What a .tflite file spends beyond its weights, fitted to public models.
constexpr Bytes kFileHeaderBytes = 500;
constexpr Bytes kFileBytesATensor = 180;
constexpr Bytes kFileBytesAScale = 24;

void addScratch(std::vector<Request>& requests, const std::vector<Bytes>& sizes,
                const std::string& owner, const Request& life) {
    for (const Bytes size : sizes) {
        if (size > 0) {
            requests.push_back(life);
            Buffer& buffer = requests.back().buffer;
            buffer.name = owner + " (scratch)";
            buffer.kind = BufferKind::Scratch;
            buffer.bytes = aligned(std::min(size, limits::kTensorBytes));
        }
    }
}

// Numbers the steps of a file as TFLM does, and notes when each tensor is made and last used.
class Timeline {
public:
    explicit Timeline(const Model& model)
        : model_(model),
          lives_(model.values.size(), {kNone, kNone}),
          owners_(model.values.size()),
          calledAgainAt_(model.bodies.size(), kUnvisited) {
        walk(0);
        // A subgraph that is called again keeps all its tensors until then, as do its callees.
        std::ranges::reverse(calls_);
        for (const auto& [caller, callee] : calls_) {
            calledAgainAt_[callee] = std::max(calledAgainAt_[callee], calledAgainAt_[caller]);
        }
    }

    [[nodiscard]] Request requestFor(int value) const {
        return requestOver(lives_[value], owners_[value]);
    }

    void addScratchTo(std::vector<Request>& requests) {
        std::ranges::stable_sort(runs_, {}, &Run::body);
        for (const Run& run : runs_) {
            addScratch(requests, scratchOf(callOf(model_, *run.node)), run.node->name,
                       requestOver(run.steps, run.body));
        }
    }

private:
    static constexpr int kUnvisited = -2;

    struct Run {
        const Node* node = nullptr;
        int body = 0;
        OpRange steps;
    };

    [[nodiscard]] Request requestOver(OpRange steps, int body) const {
        steps.last = std::max(steps.last, OpId(calledAgainAt_[body]));
        const auto opAt = [&](int step) { return opAtStep_[std::max(step, 0)]; };
        return {.buffer = {.life = {opAt(steps.first), opAt(steps.last)}},
                .steps = steps,
                .drawn = steps.last > 0 || model_.main().nodes.empty(),
                .nested = body != 0};
    }

    [[nodiscard]] int now() const { return countOf(opAtStep_) - 1; }

    void touch(const std::vector<ValueId>& ids, int body, bool makes) {
        for (const ValueId id : ids) {
            if (id != ValueId::None) {
                OpRange& life = lives_[indexOf(id)];
                life = {makes && life.first == kNone ? now() : life.first, now()};
                owners_[indexOf(id)] = body;
            }
        }
    }

    // The importer limits how deep subgraphs nest.
    void walk(int body) {  // NOLINT(misc-no-recursion)
        const Body& graph = model_.bodies[body];
        calledAgainAt_[body] = kNone;
        touch(graph.inputs, body, true);
        for (int index = 0; index < countOf(graph.nodes); ++index) {
            const Node& node = graph.nodes[index];
            opAtStep_.push_back(body == 0 ? index : opAtStep_.back());
            const int start = now();
            touch(node.outputs, body, true);
            for (const int callee : node.bodies()) {
                opAtStep_.push_back(opAtStep_.back());
                if (calledAgainAt_[callee] == kUnvisited) {
                    walk(callee);
                } else {
                    calledAgainAt_[callee] = now();
                }
                calls_.emplace_back(body, callee);
            }
            touch(node.inputs, body, false);
            touch(node.outputs, body, false);
            runs_.push_back({&node, body, {start, now()}});
        }
        touch(graph.outputs, body, true);
    }

    const Model& model_;
    std::vector<OpRange> lives_;  // By value.
    std::vector<int> owners_;     // By value: its subgraph.
    std::vector<int> calledAgainAt_;
    std::vector<int> opAtStep_ = {0};
    std::vector<std::pair<int, int>> calls_;  // A callee's own calls come before the call to it.
    std::vector<Run> runs_;
};

// A result that we know beforehand, such as that of SHAPE, is still computed into the arena.
std::vector<bool> storedInFile(const Model& model) {
    std::vector<bool> stored;
    stored.reserve(model.values.size());
    for (const Value& value : model.values) {
        stored.push_back(value.constant);
    }
    for (const Body& body : model.bodies) {
        for (const Node& node : body.nodes) {
            for (const ValueId id : node.outputs) {
                if (id != ValueId::None) {
                    stored[indexOf(id)] = false;
                }
            }
        }
    }
    return stored;
}

void countNode(const Model& model, const Node& node, Census& census) {
    ++(listsWord(kMovingKernels, node.type) ? census.movingOperators : census.otherOperators);
    if (node.outputs.empty() || node.outputs[0] == ValueId::None ||
        node.input(1) == ValueId::None) {
        return;
    }
    const bool perChannel =
        model[node.input(1)].quantization.value_or(Quantization()).scaleCount > 1;
    const Shape shape = model[node.outputs[0]].shape.value_or(Shape());
    if (!shape.empty() && (listsWord("CONV_2D DEPTHWISE_CONV_2D TRANSPOSE_CONV", node.type) ||
                           (node.type == "FULLY_CONNECTED" && perChannel))) {
        census.addChannelTables(shape.back());
    }
}

void countOperator(const Network& network, const Operator& op, Demand& demand) {
    Census& census = demand.census;
    const bool moves = isOneOf(op.role, {Role::View, Role::Transpose, Role::Pad, Role::Slice,
                                         Role::Split, Role::Concat, Role::ShapeOf, Role::State});
    ++(moves ? census.movingOperators : census.otherOperators);
    census.tensors += moves ? 1 : 0;  // Its shape, padding or axes.
    const Weight* filter = network.weightOf(op, WeightUse::Filter);
    if (filter == nullptr || op.outputs.empty() || network.outputOf(op).bytes() == 0) {
        return;
    }
    const bool perChannel = op.role != Role::Dense || filter->scaleCount > 1;
    const std::int64_t channels =
        op.role == Role::Dense ? filter->scaleCount : network.outputOf(op).depth();
    if (perChannel) {
        census.addChannelTables(channels);
        demand.fileBytes += isInteger(filter->type) ? kFileBytesAScale * channels : 0;
    }
}

}  // namespace

Demand demandOfFile(const Model& model, const Network& network) {
    std::map<ValueId, TensorId> tensorOf;
    for (const TensorId id : network.tensors.ids()) {
        tensorOf.emplace(network.tensors[id].value, id);
    }
    Demand demand{.census = {.tensors = std::ranges::count(model.values, false, &Value::removed),
                             .state = network.stateBytes()},
                  .fileBytes = model.stamp.size};
    Timeline timeline(model);
    const std::vector<bool> stored = storedInFile(model);
    for (int index = 0; index < countOf(model.values); ++index) {
        const Value& value = model.values[index];
        const bool fixed =
            index < countOf(model.offlineOffsets) && model.offlineOffsets[index] >= 0;
        if (stored[index] || value.removed || value.bytes() == 0 || (value.state && !fixed)) {
            continue;
        }
        Request request = timeline.requestFor(index);
        request.buffer.name = value.name;
        request.buffer.bytes = aligned(value.bytes());
        const auto tensor = tensorOf.find(static_cast<ValueId>(index));
        if (tensor != tensorOf.end()) {
            request.buffer.tensor = tensor->second;
        }
        if (fixed) {
            request.fixedOffset = model.offlineOffsets[index];
            demand.census.state -= value.state ? request.buffer.bytes : 0;
        }
        demand.requests.push_back(std::move(request));
    }
    demand.census.state = std::max<Bytes>(demand.census.state, 0);
    timeline.addScratchTo(demand.requests);
    for (const Body& body : model.bodies) {
        for (const Node& node : body.nodes) {
            countNode(model, node, demand.census);
        }
    }
    return demand;
}

Demand demandOfConversion(const Network& network) {
    Demand demand{.census = {.tensors = countOf(network.tensors) + countOf(network.weights) +
                                        countOf(network.states),
                             .state = network.stateBytes()}};
    const Lifetimes lifetimes(network, Views::Copy);
    for (const TensorId id : network.tensors.ids()) {
        const Tensor& tensor = network.tensors[id];
        if (lifetimes.stored(id) && tensor.bytes() > 0) {
            const OpRange life = lifetimes.life(id);
            demand.requests.push_back({{.name = tensor.name,
                                        .tensor = id,
                                        .bytes = aligned(tensor.bytes()),
                                        .life = life},
                                       life});
        }
    }
    for (const OpId index : network.ops()) {
        const Operator& op = network.operators[index];
        addScratch(demand.requests, scratchOf(callOf(network, op)), op.name,
                   {{.life = {index, index}}, {index, index}});
        countOperator(network, op, demand);
    }
    demand.fileBytes +=
        kFileHeaderBytes + network.weightBytes() + (kFileBytesATensor * demand.census.tensors);
    return demand;
}

}  // namespace fitscope::tflm
