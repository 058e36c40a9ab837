#pragma once

#include <unordered_map>

#include "core/planner/planning_graph.hpp"
#include "core/planner/stage_axes.hpp"

namespace fitscope {

// A tensor that a stage touches. It has a tile buffer unless its home is in fast memory.
struct Operand {
    TensorId tensor = TensorId::None;
    int slot = kNone;  // kNone when it is needed whole.
    OpRange life;      // From its maker, or first reader, to its last reader in the stage.
    bool made = false;
    bool crosses = true;  // It comes from an earlier stage, or goes to a later one.
};

// Which tensors a stage touches, grown backwards from its last operator. What is known of later
// operators never changes, and no tiling enters here.
class StageWiring {
public:
    StageWiring(const PlanningGraph& graph, OpId last) : graph_(graph), ops_{last + 1, last} {}

    // Takes in the operator before the first. The result is for the stage's axes.
    const Joining& grow();

    [[nodiscard]] OpRange ops() const { return ops_; }
    [[nodiscard]] const std::vector<Operand>& operands() const { return operands_; }
    // Indices into `operands`.
    [[nodiscard]] const std::vector<int>& crossing() const { return crossing_; }
    // Those that the newest operator makes, and that never leave the stage.
    [[nodiscard]] const std::vector<int>& newlyInner() const { return newlyInner_; }
    [[nodiscard]] int loopSlot(OpId op) const { return loopSlots_[ops_.last - op]; }

private:
    int slotFor(TensorId id);
    int touch(TensorId id, bool whole);

    const PlanningGraph& graph_;
    OpRange ops_;
    Joining joining_;
    std::vector<Operand> operands_;
    std::vector<int> crossing_;
    std::vector<int> newlyInner_;
    std::vector<int> loopSlots_;
    std::unordered_map<TensorId, int> operandOf_;
    std::unordered_map<TensorId, int> slotOf_;
};

// An operand under one tiling.
struct TileBuffer {
    GridSize extent;
    Bytes bytes;
    bool carried;  // Its rows outlive a step, so it is alive for the whole stage.
    // What it costs in slow traffic if the pool is its home: stored once, or loaded with halos.
    std::int64_t trafficPixels;
};

[[nodiscard]] inline TileBuffer tileBufferOf(const PlanningGraph::TensorFacts& tensor,
                                             const Operand& operand, const StageAxis& rows,
                                             const StageAxis& columns) {
    const std::int64_t pixels = tensor.grid[kRows] * tensor.grid[kColumns];
    if (operand.slot == kNone) {
        return {tensor.grid, aligned(tensor.bytes), false, pixels};
    }
    const Span& down = rows.span(operand.slot);
    const Span& across = columns.span(operand.slot);
    return {{down.extent, across.extent},
            aligned(down.extent * across.extent * tensor.pixelBytes),
            down.carried,
            operand.made ? pixels : cappedMultiply(down.total, across.total)};
}

// The row axis of a tiling, for a last operator with so many rows.
[[nodiscard]] std::unique_ptr<StageAxis> rowAxis(const Tiling& tiling, std::int64_t rows);

// One stage under one tiling.
struct TiledStage {
    TiledStage(const PlanningGraph& graph, OpRange ops, const Tiling& tiling);

    StageWiring wiring;
    std::unique_ptr<StageAxis> rows;
    std::unique_ptr<StageAxis> columns;
};

// The tiling of a stage: one tile if it runs whole.
[[nodiscard]] Tiling tilingOf(const PlanningGraph& graph, const Stage& stage);

}  // namespace fitscope
