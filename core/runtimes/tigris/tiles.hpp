#pragma once

#include "core/runtimes/tigris/graph.hpp"

// How TiGrIS tiles an operator that is a stage of its own.
namespace fitscope::tigris {

// Part of a tensor in the fast arena.
struct Patch {
    TensorId tensor = TensorId::None;
    GridSize size = {0, 0};
    Bytes bytes = 0;  // Aligned.
    BufferKind kind = BufferKind::Tile;
};

struct TileChoice {
    Tile tile;
    std::vector<Patch> patches;

    [[nodiscard]] Bytes bytes() const;
};

[[nodiscard]] Patch patchOf(const Network& network, TensorId id, GridSize size);

// The largest tile within the budget, or else the smallest there is. Empty for Form::Whole.
[[nodiscard]] std::optional<TileChoice> chooseTile(const Graph& graph, OpId op, Bytes budget);

// The largest of 1 to `most` that fits, or 0. Whatever fits, any less fits too.
template <typename Fits>
[[nodiscard]] std::int64_t largestThatFits(std::int64_t most, const Fits& fits) {
    std::int64_t known = 0;
    while (known < most) {
        const std::int64_t middle = known + ((most - known + 1) / 2);
        if (fits(middle)) {
            known = middle;
        } else {
            most = middle - 1;
        }
    }
    return known;
}

}  // namespace fitscope::tigris
