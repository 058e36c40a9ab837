#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/base/ranges.hpp"
#include "core/graph/network.hpp"

namespace fitscope {

// Halo tiles each make all that they need. Rolling walks down strips, and keeps rows in rings.
enum class TileMode : std::uint8_t { Halo, Rolling };

// In pixels of the grid that the stage's last operator loops over.
struct Tiling {
    TileMode mode = TileMode::Halo;
    std::int64_t height = 1;
    std::int64_t stepsPerRow = 1;  // Above 1, rolling makes one last row every so many steps.
    std::int64_t width = 1;
    bool operator==(const Tiling&) const = default;
};

struct Tile {
    Tiling tiling;
    std::int64_t count = 1;  // Of tiles on the last operator's grid.
};

struct Traffic {
    Bytes written = 0;
    Bytes read = 0;
    bool operator==(const Traffic&) const = default;
};

struct StagePart {
    std::string_view name;  // "held tensors"
    Bytes bytes = 0;
};
inline constexpr int kStageParts = 5;

struct Stage {
    OpRange ops;
    std::optional<Tile> tile = {};  // Empty when it runs whole.
    Bytes fastBytes = 0;            // What it needs: all its parts together.
    Bytes heldBytes = 0;            // Whole tensors that other stages need too, and state.
    Bytes scratchBytes = 0;         // Accumulators, kernel scratch and the runtime's own records.
    Bytes slowBytes = 0;            // Alive in the slow pool meanwhile.
    std::optional<Traffic> traffic = {};
    Bytes weightReadBytes = 0;
    std::int64_t extraMacs = 0;
    bool fits = true;
    // The operators that share its tiles, where a runtime chains several stages.
    std::optional<OpRange> chain = {};

    Bytes recordBytes = 0;  // The part of the scratch that is the runtime's own records.
    Bytes gapBytes = 0;     // Between its buffers. Counted only where they are why it does not fit.

    // Where a closed compiler decides: the need with its margin, and whether that is too much.
    Bytes ampleBytes = 0;
    bool atRisk = false;  // Never set on a broken stage.

    [[nodiscard]] bool troubled() const { return !fits || atRisk; }
    [[nodiscard]] Bytes workingBytes() const {
        return fastBytes - heldBytes - scratchBytes - gapBytes;
    }
    // They add up to `fastBytes`.
    [[nodiscard]] std::array<StagePart, kStageParts> parts() const;
    // Cuts the need down to `most`, from the working tensors first.
    void limitTo(Bytes most);
    // Makes `need` its need. What that adds is gaps.
    void settleAt(Bytes need);
};

enum class Memory : std::uint8_t { Fast, Slow };
enum class BufferKind : std::uint8_t { Whole, Tile, Accumulator, Scratch, State, Runtime };

struct Buffer {
    std::string name;  // Unique in its plan.
    BufferKind kind = BufferKind::Whole;
    TensorId tensor = TensorId::None;  // For an accumulator, the result that it gathers.
    Memory pool = Memory::Fast;
    Bytes bytes = 0;
    OpRange life;
    Bytes offset = 0;
    GridSize tile = {0, 0};  // The rows and columns that a tile buffer holds.
    int aliasOf = kNone;     // The buffer that it lies inside.
    bool early = false;  // It is alive while a streamed input arrives, before the first operator.
};

// How a streamed input arrives.
struct Intake {
    TensorId input = TensorId::None;
    // Set if all of it arrives before the first operator runs. Its figures count in the first
    // stage's.
    std::optional<Stage> stage = {};
    std::vector<Buffer> buffers = {};  // Those that are free again by the first operator.
};

struct Plan {
    std::vector<Stage> stages;  // They cover each operator once.
    std::vector<Buffer> buffers;
    Bytes fastBytes = 0;  // The highest end in each pool.
    Bytes slowBytes = 0;
    bool wholeTensors = false;  // Each tensor has one buffer, for just its own life.
    Bytes reserve = 0;  // Fast bytes beside the pool, for unpacked weights. Each stage counts them.
    std::optional<Intake> intake = {};

    // Sets those bytes aside.
    void addReserve(Bytes bytes);
    [[nodiscard]] int stageOf(OpId op) const;
    [[nodiscard]] int tiledStages() const;
    // Empty unless every stage's is known.
    [[nodiscard]] std::optional<Traffic> traffic() const;
    [[nodiscard]] Bytes weightReadBytes() const;
    [[nodiscard]] std::int64_t extraMacs() const;
};

// Appends "#2", "#3" and so on to repeated buffer names.
void makeNamesUnique(std::vector<Buffer>& buffers);

[[nodiscard]] std::string_view nameOf(Memory pool);
[[nodiscard]] std::string_view nameOf(BufferKind kind);

}  // namespace fitscope
