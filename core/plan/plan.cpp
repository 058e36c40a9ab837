#include "core/plan/plan.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace fitscope {

std::array<StagePart, kStageParts> Stage::parts() const {
    return {{{"held tensors", heldBytes},
             {"working tensors", workingBytes()},
             {"scratch", scratchBytes - recordBytes},
             {"records", recordBytes},
             {"gaps", gapBytes}}};
}

void Stage::limitTo(Bytes most) {
    fastBytes = std::min(fastBytes, most);
    scratchBytes = std::min(scratchBytes, fastBytes);
    recordBytes = std::min(recordBytes, scratchBytes);
    heldBytes = std::min(heldBytes, fastBytes - scratchBytes);
}

void Stage::settleAt(Bytes need) {
    limitTo(need);
    gapBytes += need - std::exchange(fastBytes, need);
}

void Plan::addReserve(Bytes bytes) {
    reserve += bytes;
    for (Stage& stage : stages) {
        stage.fastBytes += bytes;
        stage.scratchBytes += bytes;
    }
}

int Plan::stageOf(OpId op) const {
    const auto found =
        std::ranges::lower_bound(stages, op, {}, [](const Stage& stage) { return stage.ops.last; });
    return std::min(static_cast<int>(found - stages.begin()), countOf(stages) - 1);
}

int Plan::tiledStages() const {
    return static_cast<int>(
        std::ranges::count_if(stages, [](const Stage& stage) { return stage.tile.has_value(); }));
}

std::optional<Traffic> Plan::traffic() const {
    Traffic total;
    for (const Stage& stage : stages) {
        if (!stage.traffic) {
            return std::nullopt;
        }
        total.written = cappedAdd(total.written, stage.traffic->written);
        total.read = cappedAdd(total.read, stage.traffic->read);
    }
    return total;
}

Bytes Plan::weightReadBytes() const {
    Bytes total = 0;
    for (const Stage& stage : stages) {
        total = cappedAdd(total, stage.weightReadBytes);
    }
    return total;
}

std::int64_t Plan::extraMacs() const {
    std::int64_t total = 0;
    for (const Stage& stage : stages) {
        total = cappedAdd(total, stage.extraMacs);
    }
    return total;
}

void makeNamesUnique(std::vector<Buffer>& buffers) {
    std::unordered_map<std::string, int> uses;
    uses.reserve(buffers.size());
    for (Buffer& buffer : buffers) {
        for (int use = ++uses[buffer.name]; use > 1; use = ++uses[buffer.name]) {
            buffer.name += "#" + std::to_string(use);
        }
    }
}

std::string_view nameOf(Memory pool) {
    return pool == Memory::Fast ? "fast" : "slow";
}

std::string_view nameOf(BufferKind kind) {
    static constexpr std::array kNames = {"whole",   "tile",  "accumulator",
                                          "scratch", "state", "runtime"};
    return kNames.at(static_cast<std::size_t>(kind));
}

}  // namespace fitscope
