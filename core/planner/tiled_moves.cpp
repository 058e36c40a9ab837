#include <memory>

#include "core/planner/stage_wiring.hpp"
#include "core/planner/tiled_plan.hpp"

namespace fitscope {
namespace {

void sendWholeMoves(const PlanningGraph& graph, OpRange ops, const MoveSink& sink) {
    for (const OpId index : ops) {
        const GridSize grid = graph.facts(index).loopGrid;
        sink({Action::Run, index, TensorId::None, {0, grid[kRows]}, {0, grid[kColumns]}});
        if (graph.op(index).reach == Reach::Reduce) {
            sink({Action::Finish, index});
        }
    }
}

class MoveWriter {
public:
    MoveWriter(const PlanningGraph& graph, const Stage& stage, const ByTensor<bool>& pooled,
               const MoveSink& sink)
        : graph_(graph),
          ops_(stage.ops),
          tiled_(graph, stage.ops, tilingOf(graph, stage)),
          sink_(sink),
          copies_(stage.ops.size()) {
        for (const Operand& operand : tiled_.wiring.operands()) {
            if (operand.crosses && pooled[graph.tensor(operand.tensor).root]) {
                copies_[operand.life.first - ops_.first].push_back(&operand);
            }
        }
    }

    void run() const {
        const std::vector<std::int64_t> steps = tiled_.rows->steps();
        for (const std::int64_t strip : tiled_.columns->steps()) {
            for (const std::int64_t step : steps) {
                sendStep(step, strip);
            }
        }
        for (const OpId index : ops_) {
            if (graph_.op(index).reach == Reach::Reduce) {
                sink_({Action::Finish, index});
                sendCopies(index, Action::Store, 0, 0);
            }
        }
    }

private:
    void send(const Move& move) const {
        if (!move.rows.empty() && !move.columns.empty()) {
            sink_(move);
        }
    }

    void sendStep(std::int64_t step, std::int64_t strip) const {
        sink_({Action::Step, ops_.first});
        for (const OpId index : ops_) {
            const int slot = tiled_.wiring.loopSlot(index);
            sendCopies(index, Action::Load, step, strip);
            send({Action::Run, index, TensorId::None, tiled_.rows->made(slot, step),
                  tiled_.columns->made(slot, strip)});
            if (graph_.op(index).reach != Reach::Reduce) {
                sendCopies(index, Action::Store, step, strip);
            }
        }
    }

    void sendCopies(OpId index, Action action, std::int64_t step, std::int64_t strip) const {
        const bool stores = action == Action::Store;
        for (const Operand* operand : copies_[index - ops_.first]) {
            const GridSize grid = graph_.tensor(operand->tensor).grid;
            const int slot = operand->slot;
            if (operand->made != stores) {
                continue;
            }
            if (slot == kNone) {
                send({action, index, operand->tensor, {0, grid[kRows]}, {0, grid[kColumns]}});
            } else if (stores) {
                send({action, index, operand->tensor, tiled_.rows->owned(slot, step),
                      tiled_.columns->owned(slot, strip)});
            } else {
                send({action, index, operand->tensor, tiled_.rows->made(slot, step),
                      tiled_.columns->made(slot, strip)});
            }
        }
    }

    const PlanningGraph& graph_;
    OpRange ops_;
    TiledStage tiled_;
    const MoveSink& sink_;
    std::vector<std::vector<const Operand*>> copies_;  // By the operator that loads or stores them.
};

}  // namespace

MoveSource movesOf(const Network& network, const Plan& plan) {
    const auto graph = std::make_shared<const PlanningGraph>(network);
    ByTensor<bool> pooled(network.tensors.size());
    std::vector<bool> hasTileBuffers(plan.stages.size());
    for (const Buffer& buffer : plan.buffers) {
        if (buffer.kind == BufferKind::Whole && buffer.pool == Memory::Slow) {
            pooled[buffer.tensor] = true;
        } else if (buffer.kind == BufferKind::Tile) {
            hasTileBuffers[plan.stageOf(buffer.life.first)] = true;
        }
    }
    return [graph, &plan, pooled, hasTileBuffers](int index, const MoveSink& sink) {
        const Stage& stage = plan.stages[index];
        if (stage.tile || hasTileBuffers[index]) {
            MoveWriter(*graph, stage, pooled, sink).run();
        } else {
            sendWholeMoves(*graph, stage.ops, sink);
        }
    };
}

}  // namespace fitscope
