#include <algorithm>
#include <array>
#include <span>

#include "core/check/checker.hpp"
#include "core/graph/lifetimes.hpp"
#include "core/plan/stream.hpp"

namespace fitscope {
namespace {

struct StageBytes {
    Bytes fast = 0;
    Bytes held = 0;
    Bytes scratch = 0;
    Bytes slow = 0;

    bool operator==(const StageBytes&) const = default;
};

// In an arena a tensor is held only while it passes an operator by.
OpRange heldDuring(const Plan& plan, const Buffer& buffer) {
    const int margin = plan.wholeTensors && buffer.kind == BufferKind::Whole ? 1 : 0;
    return {buffer.life.first + margin, buffer.life.last - margin};
}

std::vector<StageBytes> measureStages(const Plan& plan) {
    const int count = plan.stages.back().ops.last + 1;
    Profile fast(count);
    Profile slow(count);
    Profile held(count);
    Profile scratch(count);
    for (const Buffer& buffer : plan.buffers) {
        // In its last step an alias lies in another buffer, which is counted.
        const OpRange counted(buffer.life.first,
                              buffer.life.last - (buffer.aliasOf == kNone ? 0 : 1));
        (buffer.pool == Memory::Fast ? fast : slow).add(counted, buffer.bytes);
        if (buffer.pool == Memory::Slow || buffer.kind == BufferKind::Tile) {
            continue;
        }
        const bool isTensor = isOneOf(buffer.kind, {BufferKind::Whole, BufferKind::State});
        (isTensor ? held : scratch).add(heldDuring(plan, buffer), buffer.bytes);
    }
    const std::array totals = {fast.totals(), held.totals(), scratch.totals(), slow.totals()};
    std::vector<StageBytes> stages;
    for (const Stage& stage : plan.stages) {
        const auto during = [&](const std::vector<Bytes>& profile) {
            return std::span(profile).subspan(stage.ops.first, stage.ops.size());
        };
        stages.push_back({std::ranges::max(during(totals[0])), std::ranges::min(during(totals[1])),
                          std::ranges::max(during(totals[2])),
                          std::ranges::max(during(totals[3]))});
    }
    return stages;
}

// With the intake's own stage counted in the first, as users see it.
std::vector<StageBytes> measureAsShown(const Plan& plan) {
    std::vector<StageBytes> stages = measureStages(plan.intake ? showStreamSource(plan) : plan);
    if (plan.intake && plan.intake->stage) {
        stages[1].fast = std::max(stages[1].fast, stages[0].fast);
        stages[1].slow = std::max(stages[1].slow, stages[0].slow);
        stages.erase(stages.begin());
    }
    if (plan.wholeTensors && stages.size() == 1) {
        stages[0].fast = plan.fastBytes;  // The one stage has the whole arena, gaps included.
    }
    for (StageBytes& stage : stages) {
        stage.fast += plan.reserve;
        stage.scratch += plan.reserve;
    }
    return stages;
}

bool countsItsTiles(const Network& network, const Stage& stage) {
    if (!stage.tile) {
        return true;
    }
    const Tiling& tiling = stage.tile->tiling;
    const auto [height, width] = network.loopGrid(network.operators[stage.ops.last]);
    return tiling.height > 0 && tiling.width > 0 &&
           stage.tile->count == ceilDivide(height, tiling.height) * ceilDivide(width, tiling.width);
}

}  // namespace

Status checkStageFigures(const Network& network, const Plan& plan) {
    const std::vector<StageBytes> measured = measureAsShown(plan);
    for (std::size_t index = 0; index < measured.size(); ++index) {
        const Stage& stage = plan.stages[index];
        if (measured[index] !=
            StageBytes{stage.fastBytes, stage.heldBytes, stage.scratchBytes, stage.slowBytes}) {
            return badInput("the bytes of stage {} differ from those of its buffers", index);
        }
        if (!countsItsTiles(network, stage)) {
            return badInput("stage {} miscounts its tiles", index);
        }
    }
    return {};
}

}  // namespace fitscope
