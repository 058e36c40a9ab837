#include "core/planner/packing/pieces.hpp"

#include <stdexcept>

#include "core/base/cancel.hpp"

namespace fitscope::packing {
namespace {

// Each block comes after the one that it lies inside.
std::vector<int> outerBlocksFirst(const std::vector<Block>& blocks) {
    std::vector<int> order;
    std::vector<bool> listed(blocks.size());
    for (int start = 0; start < countOf(blocks); ++start) {
        const auto before = static_cast<std::ptrdiff_t>(order.size());
        for (int block = start; block >= 0 && !listed.at(block); block = blocks[block].inside) {
            listed[block] = true;
            order.push_back(block);
        }
        std::reverse(order.begin() + before, order.end());
    }
    return order;
}

// Adds what the outer block does not already cover. Returns the piece that holds the inner one.
int addInner(Item& item, Piece inner, const OpRange& outerLife, int outerPiece) {
    item.life = {std::min(item.life.first, inner.life.first),
                 std::max(item.life.last, inner.life.last)};
    item.size = std::max(item.size, inner.offset + inner.size);
    if (inner.life.last > outerLife.last) {
        item.pieces.push_back({{std::max(inner.life.first, outerLife.last.next()), inner.life.last},
                               inner.offset,
                               inner.size});
    }
    inner.life.last = std::min(inner.life.last, outerLife.first.previous());
    if (inner.life.size() <= 0 || inner.size == 0) {
        return outerPiece;
    }
    Piece& outer = item.pieces[outerPiece];
    if (inner.size == outer.size && inner.life.last + 1 == outer.life.first) {
        outer.life.first = inner.life.first;
        return outerPiece;
    }
    item.pieces.push_back(inner);
    return countOf(item.pieces) - 1;
}

}  // namespace

Grouping groupBlocks(const std::vector<Block>& blocks) {
    Grouping grouping{.items = {}, .seats = std::vector<Seat>(blocks.size())};
    grouping.items.reserve(blocks.size());
    std::vector<int> pieceOf(blocks.size(), -1);
    for (const int index : outerBlocksFirst(blocks)) {
        const Block& block = blocks[index];
        if (block.inside < 0) {
            grouping.seats[index] = {.item = countOf(grouping.items)};
            grouping.items.push_back({{{block.life, 0, block.size}}, block.life, block.size});
            pieceOf[index] = 0;
            continue;
        }
        if (pieceOf[block.inside] < 0) {
            throw std::logic_error("blocks lie inside each other");
        }
        const Seat outer = grouping.seats[block.inside];
        const Seat seat{.item = outer.item, .offset = outer.offset + block.offsetInside};
        grouping.seats[index] = seat;
        pieceOf[index] = addInner(grouping.items[seat.item], {block.life, seat.offset, block.size},
                                  blocks[block.inside].life, pieceOf[block.inside]);
    }
    return grouping;
}

Item unionOf(std::vector<Piece> pieces) {
    Item item{.life = pieces.at(0).life, .size = pieces[0].size};
    if (pieces.size() == 1) {
        item.pieces = std::move(pieces);
        return item;
    }
    std::ranges::sort(pieces, {}, [](const Piece& piece) { return piece.life.first; });
    std::vector<Bytes> edges;
    for (const Piece& piece : pieces) {
        edges.insert(edges.end(), {piece.offset, piece.offset + piece.size});
        item.life = {pieces[0].life.first, std::max(item.life.last, piece.life.last)};
    }
    std::ranges::sort(edges);
    edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
    item.size = edges.back();
    for (int at = 1; at < countOf(edges); ++at) {
        const std::size_t below = item.pieces.size();
        for (const Piece& piece : pieces) {
            if (piece.offset >= edges[at] || piece.offset + piece.size < edges[at]) {
                continue;
            }
            if (item.pieces.size() > below &&
                piece.life.first <= item.pieces.back().life.last + 1) {
                OpId& last = item.pieces.back().life.last;
                last = std::max(last, piece.life.last);
            } else {
                item.pieces.push_back({piece.life, edges[at - 1], edges[at] - edges[at - 1]});
            }
        }
    }
    return item;
}

Bytes boundOf(const Items& items) {
    std::vector<std::pair<int, Bytes>> changes;
    Bytes bound = 0;
    for (const Item& item : items) {
        bound = std::max(bound, item.size);
        for (const Piece& piece : item.pieces) {
            changes.emplace_back(piece.life.first, piece.size);
            changes.emplace_back(piece.life.last + 1, -piece.size);
        }
    }
    std::ranges::sort(changes);
    Bytes alive = 0;
    for (const auto& [step, change] : changes) {
        alive += change;
        bound = std::max(bound, alive);
    }
    return bound;
}

Bytes heightOf(const Items& items, const Offsets& offsets) {
    Bytes height = 0;
    for (int item = 0; item < countOf(items); ++item) {
        height = std::max(height, offsets[item] + items[item].size);
    }
    return height;
}

bool Work::remains() const {
    throwIfStopped(stop_);
    return left_ > 0;
}

}  // namespace fitscope::packing
