#include "core/passes/rewrite/draft.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace fitscope::rewrite {
namespace {

std::vector<PartId> partsFor(const std::vector<TensorId>& ids) {
    std::vector<PartId> parts(ids.size());
    std::ranges::transform(ids, parts.begin(), [](TensorId id) { return PartId{indexOf(id)}; });
    return parts;
}

Border borderOf(const Network& network, const Operator& op) {
    Border border;
    if (op.reach != Reach::Slide) {
        return border;
    }
    for (const int axis : {kRows, kColumns}) {
        const Sliding window = network.slidingOf(op, axis);
        const std::int64_t last = (network.outputOf(op).extent(axis) - 1) * window.stride;
        border.before[axis] = window.pad;
        border.after[axis] = std::max<std::int64_t>(
            last + window.span() - window.pad - network.inputOf(op).extent(axis), 0);
    }
    return border;
}

template <typename Renumber>
void renumber(Step& step, const Renumber& idFor) {
    for (std::vector<PartId>* ids : {&step.inputs, &step.outputs}) {
        std::ranges::transform(*ids, ids->begin(), idFor);
    }
}

}  // namespace

ByPart<OpRange> Draft::lives() const {
    ByPart<OpRange> lives(parts.size(), {0, -1});
    for (const PartId id : inputs) {
        lives[id] = {kBeforeFirstOp, kBeforeFirstOp};
    }
    for (int at = 0; at < countOf(steps); ++at) {
        for (const PartId id : steps[at].inputs) {
            lives[id].last = OpId(at);
        }
        for (const PartId id : steps[at].outputs) {
            lives[id] = {at, at};
        }
    }
    for (const PartId id : outputs) {
        lives[id].last = OpId(countOf(steps));
    }
    return lives;
}

bool Draft::keepsEveryOperator() const {
    return std::ranges::count(steps, Action::Keep, &Step::action) == countOf(steps);
}

Draft draftOf(const Network& network) {
    Draft draft{.inputs = partsFor(network.inputs), .outputs = partsFor(network.outputs)};
    for (const TensorId id : network.tensors.ids()) {
        const Tensor& tensor = network.tensors[id];
        // Runtimes do not pack activations of under a byte.
        draft.parts.add({id, tensor.grid(), {}, std::max(tensor.bytes(), tensor.elements()), true});
    }
    draft.steps.reserve(network.size());
    for (const OpId index : network.ops()) {
        const Operator& op = network.operators[index];
        draft.steps.push_back({Action::Keep, index, partsFor(op.inputs), partsFor(op.outputs),
                               borderOf(network, op)});
    }
    return draft;
}

Part partOf(const Network& network, TensorId id, GridSize grid, Range channels) {
    const Tensor& tensor = network.tensors[id];
    Bytes pixel = tensor.pixelBytes();
    if (!channels.empty()) {
        pixel = pixel / tensor.shape.value().back() * channels.size();
    }
    return {id, grid, channels, cappedMultiply(pixel, cappedMultiply(grid[kRows], grid[kColumns]))};
}

Shape shapeOf(const Network& network, const Part& part) {
    const Tensor& tensor = network.tensors[part.tensor];
    Shape shape = tensor.shape.value();
    for (const int axis : {kRows, kColumns}) {
        if (tensor.gridAxes[axis] != kNone) {
            shape[tensor.gridAxes[axis]] = part.grid[axis];
        }
    }
    if (!part.channels.empty()) {
        shape.back() = part.channels.size();
    }
    return shape;
}

std::int64_t macsOf(const Network& network, const Draft& draft) {
    std::int64_t macs = 0;
    for (const Step& step : draft.steps) {
        const Operator& op = network.operators[step.op];
        if (step.action == Action::Keep) {
            macs = cappedAdd(macs, op.macs);
        } else if (step.action == Action::Redo && op.macs > 0) {
            const double share = ratioOf(draft.outputOf(step).bytes, network.outputOf(op).bytes());
            macs = cappedAdd(macs, std::llround(share * static_cast<double>(op.macs)));
        }
    }
    return macs;
}

Excerpt excerptOf(const Draft& whole, const ByPart<OpRange>& lives, OpRange steps) {
    Excerpt excerpt;
    Draft& draft = excerpt.draft;
    std::unordered_map<PartId, PartId> inner;
    const auto idFor = [&](PartId id) {
        const auto [known, isNew] = inner.try_emplace(id, PartId{countOf(draft.parts)});
        if (isNew) {
            draft.parts.add(whole.parts[id]);
            excerpt.outer.add(id);
            if (lives[id].first < steps.first) {
                draft.inputs.push_back(known->second);
            }
            if (lives[id].last > steps.last) {
                draft.outputs.push_back(known->second);
            }
        }
        return known->second;
    };
    for (const OpId at : steps) {
        renumber(draft.steps.emplace_back(whole.steps[at]), idFor);
    }
    return excerpt;
}

void appendSteps(Draft& whole, const Excerpt& excerpt, const Draft& changed, int region) {
    ByPart<PartId> outer = excerpt.outer;
    for (int added = countOf(outer); added < countOf(changed.parts); ++added) {
        outer.add(whole.parts.add(changed.parts[PartId{added}]));
    }
    for (const Step& step : changed.steps) {
        renumber(whole.steps.emplace_back(step), [&](PartId id) { return outer[id]; });
        whole.steps.back().region = region;
    }
}

void appendJoin(const Network& network, Draft& draft, Step join) {
    while (countOf(join.inputs) > kMostJoined) {
        Step first = join;
        first.inputs.resize(kMostJoined);
        Part joined = draft.parts[first.inputs.front()];
        if (join.action == Action::JoinChannels) {
            joined.channels.end = draft.parts[first.inputs.back()].channels.end;
        } else {
            for (int at = 1; at < kMostJoined; ++at) {
                joined.grid[kRows] += draft.parts[first.inputs[at]].rows();
            }
        }
        first.outputs = {
            draft.parts.add(partOf(network, joined.tensor, joined.grid, joined.channels))};
        join.inputs.erase(join.inputs.begin() + 1, join.inputs.begin() + kMostJoined);
        join.inputs.front() = first.outputs.front();
        draft.steps.push_back(std::move(first));
    }
    draft.steps.push_back(std::move(join));
}

Border sameBorder(const Network& network, const Operator& op, GridSize input) {
    Border border;
    for (const int axis : {kRows, kColumns}) {
        const Sliding window = network.slidingOf(op, axis);
        const std::int64_t last = (ceilDivide(input[axis], window.stride) - 1) * window.stride;
        const std::int64_t total = std::max<std::int64_t>(last + window.span() - input[axis], 0);
        border.before[axis] = total / 2;
        border.after[axis] = total - (total / 2);
    }
    return border;
}

}  // namespace fitscope::rewrite
