#include "core/analysis/tile_geometry.hpp"

#include <map>

#include "core/graph/regions.hpp"

namespace fitscope {
namespace {

Range scaledTo(Range range, std::int64_t from, std::int64_t to) {
    return {range.begin * to / from,
            std::max(range.end * to / from, (range.begin * to / from) + 1)};
}

// What the operators read of `input` on one axis, when the last makes `made`.
Range windowFor(const Network& network, OpRange ops, TensorId input, int axis, Range made) {
    const std::int64_t length = network.loopGrid(network.operators[ops.last])[axis];
    std::map<TensorId, Range> needs;
    for (int index = ops.last; index >= ops.first; --index) {
        const Operator& op = network.operators[index];
        const auto need = needs.find(op.outputs[0]);
        const Range loop =
            need != needs.end() ? need->second : scaledTo(made, length, network.loopGrid(op)[axis]);
        for (int at = 0; at < countOf(op.inputs); ++at) {
            const Range read = inputRegion(network, op, at, axis, loop);
            Range& known = needs.try_emplace(op.inputs[at], read).first->second;
            known = {std::min(known.begin, read.begin), std::max(known.end, read.end)};
        }
    }
    return needs.at(input);
}

}  // namespace

std::optional<TileGeometry> tileGeometry(const Analysis& analysis, int stage, GridSize position) {
    const Network& network = analysis.network();
    const Stage& planned = analysis.plan.stages.at(stage);
    const OpRange ops = planned.chain.value_or(planned.ops);
    std::int64_t macs = 0;
    for (const OpId index : ops) {
        if (!planned.tile || !isTileable(network.operators[index].reach)) {
            return std::nullopt;
        }
        macs = cappedAdd(macs, network.operators[index].macs);
    }
    const Operator& last = network.operators[ops.last];
    TileGeometry geometry{.input = network.operators[ops.first].inputs[0],
                          .output = last.reach == Reach::Reduce ? last.inputs[0] : last.outputs[0],
                          .tiling = planned.tile.value().tiling,
                          .recompute = ratioOf(planned.extraMacs, macs)};
    for (const int axis : {kRows, kColumns}) {
        const std::int64_t length = network.loopGrid(last)[axis];
        const std::int64_t inputLength = network.tensors[geometry.input].extent(axis);
        const std::int64_t size = std::max<std::int64_t>(
            axis == kRows ? geometry.tiling.height : geometry.tiling.width, 1);
        const auto tileAt = [&](std::int64_t at) {
            return Range{at * size, std::min((at + 1) * size, length)};
        };
        geometry.tileCounts[axis] = ceilDivide(length, size);
        geometry.made[axis] =
            tileAt(std::clamp<std::int64_t>(position[axis], 0, geometry.tileCounts[axis] - 1));
        const Range window = windowFor(network, ops, geometry.input, axis, geometry.made[axis]);
        const Range share = scaledTo(geometry.made[axis], length, inputLength);
        geometry.window[axis] = window;
        geometry.share[axis] = {std::clamp(share.begin, window.begin, window.end),
                                std::clamp(share.end, window.begin, window.end)};

        const Range middle = tileAt(geometry.tileCounts[axis] / 2);
        const Range around = windowFor(network, ops, geometry.input, axis, middle);
        const Range own = scaledTo(middle, length, inputLength);
        geometry.halo = std::max({geometry.halo, own.begin - around.begin, around.end - own.end});
    }
    for (const Buffer& buffer : analysis.plan.buffers) {
        if (buffer.kind == BufferKind::Tile && buffer.tensor == geometry.input &&
            buffer.life.holds(ops.first) && geometry.tiling.mode == TileMode::Rolling) {
            geometry.keptRows = buffer.tile[kRows];
        }
    }
    return geometry;
}

std::vector<int> buffersAlive(const Plan& plan, OpRange ops, Memory pool) {
    std::vector<int> alive;
    for (int index = 0; index < countOf(plan.buffers); ++index) {
        if (plan.buffers[index].pool == pool && plan.buffers[index].life.meets(ops)) {
            alive.push_back(index);
        }
    }
    std::ranges::stable_sort(alive, std::greater(),
                             [&](int index) { return plan.buffers[index].bytes; });
    return alive;
}

}  // namespace fitscope
