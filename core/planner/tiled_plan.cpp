#include "core/planner/tiled_plan.hpp"

#include "core/planner/stage_wiring.hpp"

namespace fitscope {
namespace {

std::optional<Tile> tileOf(const Tiling& tiling, const GridSize& grid) {
    const std::int64_t count =
        ceilDivide(grid[kRows], tiling.height) * ceilDivide(grid[kColumns], tiling.width);
    return count == 1 && tiling.mode == TileMode::Halo ? std::nullopt
                                                       : std::optional(Tile{tiling, count});
}

// A tensor that crosses a cut is whole in its home, from the start of the stage that makes it to
// the end of the last that reads it.
void addHomes(const PlanningGraph& graph, const Schedule& schedule, Plan& plan) {
    const Lifetimes& lifetimes = graph.lifetimes();
    Profile held(graph.size());
    Profile pooled(graph.size());
    for (const TensorId id : graph.network().tensors.ids()) {
        const OpRange from = plan.stages[plan.stageOf(lifetimes.life(id).first)].ops;
        const OpRange to = plan.stages[plan.stageOf(lifetimes.life(id).last)].ops;
        if (lifetimes.stored(id) && (lifetimes.born(id) < 0 || lifetimes.dies(id) > from.last)) {
            const Buffer home{graph.network().tensors[id].name,
                              BufferKind::Whole,
                              id,
                              schedule.resident[id] ? Memory::Fast : Memory::Slow,
                              aligned(graph.tensor(id).bytes),
                              {from.first, to.last}};
            (schedule.resident[id] ? held : pooled).add(home.life, home.bytes);
            plan.buffers.push_back(home);
        }
    }
    const std::vector<Bytes> heldBytes = held.totals();
    const std::vector<Bytes> slowBytes = pooled.totals();
    for (Stage& stage : plan.stages) {
        stage.heldBytes = heldBytes[stage.ops.first];
        stage.slowBytes = slowBytes[stage.ops.first];
    }
}

void addWork(const PlanningGraph& graph, const TiledStage& tiled, Stage& stage,
             std::vector<Buffer>& buffers) {
    for (const OpId index : stage.ops) {
        const PlanningGraph::OperatorFacts& op = graph.facts(index);
        const Span& down = tiled.rows->span(tiled.wiring.loopSlot(index));
        const Span& across = tiled.columns->span(tiled.wiring.loopSlot(index));
        const std::int64_t again =
            cappedMultiply(down.total, across.total) - (op.loopGrid[kRows] * op.loopGrid[kColumns]);
        stage.weightReadBytes = cappedAdd(
            stage.weightReadBytes, cappedMultiply(down.calls * across.calls, op.weightBytes));
        stage.extraMacs = cappedAdd(stage.extraMacs, cappedMultiply(again, op.macsPerPixel));
        if (op.accumulatorBytes > 0) {
            stage.scratchBytes += op.accumulatorBytes;
            buffers.push_back({graph.op(index).name + " (sums)", BufferKind::Accumulator,
                               graph.op(index).outputs[0], Memory::Fast, op.accumulatorBytes,
                               stage.ops});
        }
    }
}

void addTileBuffers(const PlanningGraph& graph, const Schedule& schedule, const TiledStage& tiled,
                    Stage& stage, std::vector<Buffer>& buffers) {
    Profile working(stage.ops.size());
    Traffic traffic;
    for (const Operand& operand : tiled.wiring.operands()) {
        const PlanningGraph::TensorFacts& tensor = graph.tensor(operand.tensor);
        if (operand.crosses && schedule.resident[tensor.root]) {
            continue;
        }
        const TileBuffer buffer = tileBufferOf(tensor, operand, *tiled.rows, *tiled.columns);
        const OpRange life = buffer.carried ? stage.ops : operand.life;
        const std::string& name = graph.network().tensors[operand.tensor].name;
        buffers.push_back(
            {operand.crosses
                 ? name + " (tile at " + std::to_string(graph.shownAs(stage.ops.first)) + ")"
                 : name,
             BufferKind::Tile, operand.tensor, Memory::Fast, buffer.bytes, life, 0, buffer.extent});
        working.add({life.first - stage.ops.first, life.last - stage.ops.first}, buffer.bytes);
        if (operand.crosses) {
            Bytes& flow = operand.made ? traffic.written : traffic.read;
            flow = cappedAdd(flow, cappedMultiply(buffer.trafficPixels, tensor.pixelBytes));
        }
    }
    stage.traffic = traffic;
    stage.fastBytes = stage.heldBytes + stage.scratchBytes + peakOf(working.totals());
}

}  // namespace

Plan planOf(const PlanningGraph& graph, const Schedule& schedule) {
    Plan plan;
    for (const Schedule::Part& part : schedule.parts) {
        plan.stages.push_back({part.ops, tileOf(part.tiling, graph.facts(part.ops.last).loopGrid)});
    }
    addHomes(graph, schedule, plan);
    for (Stage& stage : plan.stages) {
        const TiledStage tiled(graph, stage.ops, tilingOf(graph, stage));
        addWork(graph, tiled, stage, plan.buffers);
        addTileBuffers(graph, schedule, tiled, stage, plan.buffers);
    }
    makeNamesUnique(plan.buffers);
    return plan;
}

}  // namespace fitscope
