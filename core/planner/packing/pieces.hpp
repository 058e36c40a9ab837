#pragma once

#include <vector>

#include "core/planner/packing/packing.hpp"

// The packing problem as the searches see it.
namespace fitscope::packing {

// A rectangle in time and address, at a fixed offset from its item's.
struct Piece {
    OpRange life;
    Bytes offset = 0;
    Bytes size = 0;
};

// Blocks that move as one. Its pieces do not overlap.
struct Item {
    std::vector<Piece> pieces;
    OpRange life;
    Bytes size = 0;
};

using Items = std::vector<Item>;
using Offsets = std::vector<Bytes>;

// Where a block lies in its item.
struct Seat {
    int item = 0;
    Bytes offset = 0;
};

struct Grouping {
    Items items;
    std::vector<Seat> seats;  // One a block.
};

// Joins linked blocks into items. A chain of blocks of one size becomes one piece.
[[nodiscard]] Grouping groupBlocks(const std::vector<Block>& blocks);
// The item that covers these pieces, which may overlap. The lowest offset must be 0.
[[nodiscard]] Item unionOf(std::vector<Piece> pieces);

// The most bytes alive together, or the largest item.
[[nodiscard]] Bytes boundOf(const Items& items);
[[nodiscard]] Bytes heightOf(const Items& items, const Offsets& offsets);
// 0 to count - 1, by rising key and then by index.
template <typename Key>
[[nodiscard]] std::vector<int> indicesBy(int count, const Key& key) {
    std::vector<int> indices(count);
    for (int index = 0; index < count; ++index) {
        indices[index] = index;
    }
    std::ranges::sort(indices, {}, [&](int index) { return std::pair(key(index), index); });
    return indices;
}

// Steps that a search may still take.
class Work {
public:
    Work(std::int64_t steps, std::stop_token stop) : left_(steps), stop_(std::move(stop)) {}

    void spend(std::int64_t steps) { left_ -= steps; }
    // Throws Cancelled once stopped.
    [[nodiscard]] bool remains() const;
    [[nodiscard]] std::int64_t left() const { return left_; }

    // Runs a search on at most `steps` of these, and keeps what it leaves.
    template <typename Search>
    auto lend(std::int64_t steps, const Search& search) {
        Work part(steps, stop_);
        auto found = search(part);
        spend(steps - part.left());
        return found;
    }

private:
    std::int64_t left_;
    std::stop_token stop_;
};

// SplitMix64. The standard distributions differ between libraries, and a plan must not.
class Dice {
public:
    [[nodiscard]] int below(int count) {
        std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15U;
        mixed = (mixed ^ (mixed >> 30U)) * 0xbf58476d1ce4e5b9U;
        mixed = (mixed ^ (mixed >> 27U)) * 0x94d049bb133111ebU;
        return static_cast<int>(((mixed >> 32U) * static_cast<std::uint64_t>(count)) >> 32U);
    }

private:
    std::uint64_t state_ = 0;
};

}  // namespace fitscope::packing
