#include "core/graph/dependencies.hpp"

#include <algorithm>

#include "core/graph/regions.hpp"

namespace fitscope {
namespace {

// Adds what `op` reads of one operand to `own`. False if there is no telling.
bool followOperand(const Network& network, const Operator& op, int operand, int axis,
                   const std::vector<Range>& from, std::vector<Range>& own) {
    const Tensor& output = network.outputOf(op);
    if (isTileable(op.reach) && !isOneOf(op.reach, {Reach::Reduce, Reach::Join})) {
        const InputWindow window(network, op, operand, axis);
        for (int at = 0; at < countOf(own); ++at) {
            const Range read = window.at(at);
            own[at] = hullOf(own[at], hullOf(from[read.begin], from[read.end - 1]));
        }
        return true;
    }
    if (output.shape && output.pixels() == 1) {
        own[0] = hullOf(own[0], hullOf(from.front(), from.back()));
        return true;
    }
    // A view that only regroups channels, as in a channel shuffle.
    const Tensor& input = network.tensors[op.inputs[operand]];
    const auto trailing = [&](const Tensor& tensor) {
        return tensor.rank() - tensor.gridAxes.at(axis);
    };
    if (op.reach == Reach::View && input.grid() == output.grid() &&
        (input.gridAxes == output.gridAxes || trailing(input) == trailing(output))) {
        own = from;
        return true;
    }
    return false;
}

}  // namespace

std::int64_t Dependencies::widest(TensorId id) const {
    std::int64_t most = 0;
    for (const Range& range : reach[id]) {
        most = std::max(most, range.size());
    }
    return most;
}

bool canFollowPixels(const Network& network) {
    constexpr std::int64_t kMostIndices = 4'000'000;
    std::int64_t indices = 0;
    for (const Tensor& tensor : network.tensors) {
        indices = cappedAdd(indices, cappedAdd(tensor.extent(kRows), tensor.extent(kColumns)));
    }
    return indices <= kMostIndices;
}

Dependencies dependenciesOn(const Network& network, TensorId input, int axis) {
    Dependencies found{ByTensor<std::vector<Range>>(network.tensors.size()),
                       ByTensor<std::optional<OpId>>(network.tensors.size())};
    for (std::int64_t at = 0; at < network.tensors[input].extent(axis); ++at) {
        found.reach[input].push_back({at, at + 1});
    }
    for (const OpId index : network.ops()) {
        const Operator& op = network.operators[index];
        std::vector<Range> own;
        std::optional<OpId> hiddenBy;
        for (int operand = 0; operand < countOf(op.inputs) && !op.outputs.empty() && !hiddenBy;
             ++operand) {
            const std::vector<Range>& from = found.reach[op.inputs[operand]];
            hiddenBy = found.hiddenBy[op.inputs[operand]];
            if (!hiddenBy && !from.empty()) {
                own.resize(network.outputOf(op).extent(axis));
                hiddenBy = !own.empty() && followOperand(network, op, operand, axis, from, own)
                               ? hiddenBy
                               : index;
            }
        }
        for (const TensorId id : op.outputs) {
            const bool alike = own.empty() || network.tensors[id].extent(axis) == countOf(own);
            found.hiddenBy[id] = alike ? hiddenBy : index;
            found.reach[id] = found.hiddenBy[id] ? std::vector<Range>() : own;
        }
    }
    return found;
}

}  // namespace fitscope
