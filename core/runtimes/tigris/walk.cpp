#include "core/runtimes/tigris/walk.hpp"

#include <algorithm>

#include "core/graph/regions.hpp"

namespace fitscope::tigris {
namespace {

// The tile's length on an axis along which the result is cut; empty otherwise.
std::optional<std::int64_t> cutLength(const Graph& graph, const Pass& pass, int axis) {
    const Form form = graph.forms[pass.ops().last];
    if (!pass.tiled || form == Form::Average || form == Form::Product) {
        return std::nullopt;
    }
    const Tiling& tiling = pass.tiled->tile.tiling;
    const Tensor& result = graph.network.outputOf(graph.network.operators[pass.ops().last]);
    if (axis == kColumns && tiling.width == result.extent(kColumns)) {
        return std::nullopt;
    }
    return axis == kRows ? tiling.height : tiling.width;
}

Range within(Range range, std::int64_t extent) {
    return {std::min(range.begin, extent - 1), std::min(range.end, extent)};
}

// A cut of the result, as a part of another tensor that the last stage hands on.
Range regionWritten(const Graph& graph, const Pass& pass, TensorId id, int axis, Range cut) {
    const std::int64_t extent = graph.network.tensors[id].extent(axis);
    if (!cutLength(graph, pass, axis)) {
        return {0, extent};
    }
    const std::int64_t whole =
        graph.network.outputOf(graph.network.operators[pass.ops().last]).extent(axis);
    return {cut.begin * extent / whole, cut.end * extent / whole};
}

}  // namespace

bool usesSlowPool(const std::vector<Pass>& passes) {
    return passes.size() > 1 || passes.front().tiled.has_value();
}

std::vector<Range> cutsOf(const Graph& graph, const Pass& pass, int axis) {
    const std::optional<std::int64_t> length = cutLength(graph, pass, axis);
    if (!length) {
        return {{0, 1}};
    }
    const std::int64_t extent =
        graph.network.outputOf(graph.network.operators[pass.ops().last]).extent(axis);
    std::vector<Range> cuts;
    for (std::int64_t begin = 0; begin < extent; begin += *length) {
        cuts.push_back({begin, std::min(begin + *length, extent)});
    }
    return cuts;
}

Range regionRead(const Graph& graph, const Pass& pass, TensorId id, int axis, Range cut) {
    const Network& network = graph.network;
    const std::int64_t extent = network.tensors[id].extent(axis);
    if (!cutLength(graph, pass, axis)) {
        return {0, extent};
    }
    for (int index = pass.ops().last; index >= pass.ops().first; --index) {
        const Operator& op = network.operators[index];
        const auto found =
            std::ranges::find(op.inputs, id, [&](TensorId input) { return network.rootOf(input); });
        if (found != op.inputs.end() && network.tensors[*found].extent(axis) != extent) {
            return {0, extent};  // It is read through a view with another grid.
        }
        const int input =
            found == op.inputs.end() ? 0 : static_cast<int>(found - op.inputs.begin());
        cut = inputRegion(network, op, input, axis, within(cut, network.loopGrid(op)[axis]));
    }
    return within(cut, extent);
}

void walkStage(const Graph& graph, const Pass& pass, OpRange ops, bool spills,
               const MoveSink& sink) {
    const std::vector<TensorId> none;
    const auto loaded = spills && ops == pass.stages.front() ? graph.inputsOf(ops) : none;
    const auto stored = spills && ops == pass.stages.back() ? graph.outputsOf(ops) : none;
    const std::vector<Range> rows = cutsOf(graph, pass, kRows);
    const std::vector<Range> columns = cutsOf(graph, pass, kColumns);
    const auto cuts = static_cast<std::int64_t>(rows.size() * columns.size());
    // Tiles that are no cuts of the grid, such as groups of channels, share one cut's traffic.
    for (std::int64_t step = 0; step < (pass.tiled ? pass.tiled->tile.count : 1); ++step) {
        const Range row = rows[step % cuts / countOf(columns)];
        const Range column = columns[step % countOf(columns)];
        sink({.action = Action::Step, .op = ops.first});
        for (const TensorId id : step < cuts ? loaded : none) {
            sink({Action::Load, ops.first, id, regionRead(graph, pass, id, kRows, row),
                  regionRead(graph, pass, id, kColumns, column)});
        }
        for (const OpId op : ops) {
            sink({Action::Run, op, TensorId::None, row, column});
        }
        for (const TensorId id : step < cuts ? stored : none) {
            sink({Action::Store, ops.last, id, regionWritten(graph, pass, id, kRows, row),
                  regionWritten(graph, pass, id, kColumns, column)});
        }
    }
}

}  // namespace fitscope::tigris
