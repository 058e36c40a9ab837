#include "core/layout/graph_layout.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <utility>

#include "core/graph/lifetimes.hpp"

namespace fitscope {
namespace {

// Its pixels first, so that sizes sort by them. Empty if it makes no map.
using MapSize = std::pair<std::int64_t, GridSize>;

std::optional<MapSize> mapOf(const Network& network, const Operator& op) {
    if (op.outputs.empty()) {
        return std::nullopt;
    }
    const Tensor& tensor = network.outputOf(op);
    return tensor.shape && tensor.hasGrid() && tensor.pixels() > 1
               ? std::optional(MapSize{tensor.pixels(), tensor.grid()})
               : std::nullopt;
}

// Sizes share a row when they share this key. Coarseness 1 groups by octaves of a map's side.
std::int64_t groupOf(std::int64_t pixels, int coarseness) {
    const auto bits =
        static_cast<std::int64_t>(std::bit_width(static_cast<std::uint64_t>(pixels - 1)));
    return coarseness == 0 ? pixels : ceilDivide(bits, std::int64_t{2} * coarseness);
}

// Fills `rows`, and returns the row of each size. Only an operator with spatial axes of its own can
// tell a map from, say, a list of 12,800 boxes.
std::map<MapSize, int> makeRows(const Network& network, std::vector<LayoutRow>& rows) {
    std::set<MapSize, std::greater<>> sizes;
    for (const Operator& op : network.operators) {
        if (const std::optional<MapSize> map = mapOf(network, op);
            map && isOneOf(op.role, {Role::Conv, Role::ConvTranspose, Role::Pool, Role::Resize})) {
            sizes.insert(*map);
        }
    }
    for (int coarseness = 0;; ++coarseness) {
        std::map<MapSize, int> rowOf;
        rows.clear();
        std::int64_t group = -1;
        GridSize largest = {0, 0};  // In the newest row.
        for (const auto& [pixels, grid] : sizes) {
            const bool joins =
                std::exchange(group, groupOf(pixels, coarseness)) == groupOf(pixels, coarseness);
            if (!joins) {
                rows.emplace_back();
                largest = grid;
            }
            largest = {std::max(largest[kRows], grid[kRows]),
                       std::max(largest[kColumns], grid[kColumns])};
            rows.back().label =
                (joins ? "≤ " : "") + formatShape({largest[kRows], largest[kColumns]}, "×");
            rowOf[{pixels, grid}] = countOf(rows) - 1;
        }
        if (countOf(rows) <= kMostRows) {
            rows.resize(std::max<std::size_t>(rows.size(), 1));
            return rowOf;
        }
    }
}

// An operator that makes no such map stays in the row of its newest input.
void assignRows(const Network& network, const Lifetimes& lifetimes, GraphLayout& layout) {
    const std::map<MapSize, int> rowOf = makeRows(network, layout.rows);
    for (const OpId index : network.ops()) {
        const Operator& op = network.operators[index];
        int newest = -1;
        for (const TensorId id : op.inputs) {
            newest = std::max<int>(newest, lifetimes.born(id));
        }
        const auto own = rowOf.find(mapOf(network, op).value_or(MapSize()));
        const int inherited = newest >= 0 && newest < index ? layout.nodes[newest].row : 0;
        layout.nodes.push_back(
            {.row = own != rowOf.end() ? own->second : inherited, .box = {index, index}});
    }
}

// A closed group lies in the row of its result.
void closeGroups(const std::vector<OpRange>& closed, GraphLayout& layout) {
    for (const OpRange& ops : closed) {
        std::fill_n(layout.nodes.begin() + ops.first, ops.size(),
                    LayoutNode{.row = layout.nodes[ops.last].row, .box = ops});
    }
}

// The model's two ends lie outside every node.
OpRange boxAt(const GraphLayout& layout, int op) {
    return op >= 0 && op < countOf(layout.nodes) ? layout.nodes[op].box : OpRange(op, op);
}

void addEdges(const Network& network, const Lifetimes& lifetimes, GraphLayout& layout) {
    const int count = network.size();
    ByTensor<int> rowOfTensor(network.tensors.size(), kNone);
    std::map<std::tuple<int, int, TensorId>, std::size_t> between;
    for (int reader = 0; reader <= count; ++reader) {
        const std::vector<TensorId>& reads =
            reader < count ? network.operators[reader].inputs : network.outputs;
        const OpRange box = boxAt(layout, reader);
        for (const TensorId id : std::set<TensorId>(reads.begin(), reads.end())) {
            const OpId maker = lifetimes.born(id);
            const OpRange source = boxAt(layout, maker);
            if (source == box) {
                continue;
            }
            if (rowOfTensor[id] == kNone) {
                rowOfTensor[id] =
                    layout.nodes[maker >= 0 ? maker : std::min(reader, count - 1)].row;
            }
            const LayoutEdge edge = {
                .tensor = id, .from = source.last, .to = box.first, .row = rowOfTensor[id]};
            const bool merges = maker >= 0 && reader < count && source.size() + box.size() > 2;
            const auto [first, isNew] = between.try_emplace(
                {edge.from, edge.to, merges ? TensorId::None : id}, layout.edges.size());
            if (isNew) {
                layout.edges.push_back(edge);
            } else if (network.tensors[id].bytes() >
                       network.tensors[layout.edges[first->second].tensor].bytes()) {
                layout.edges[first->second] = edge;
            }
        }
    }
}

// A node that carries on from its neighbour stays level with what it joins. One that starts a
// branch takes the first sub-row whose last result has been used.
void assignSubRows(const std::vector<int>& lastReader, GraphLayout& layout) {
    const int count = countOf(layout.nodes);
    std::vector<std::array<int, kMostSubRows>> busyUntil(layout.rows.size());
    auto edge = layout.edges.begin();
    for (int index = 0; index < count; index = layout.nodes[index].box.last + 1) {
        LayoutNode& node = layout.nodes[index];
        auto& busy = busyUntil[node.row];
        bool carriesOn = false;
        int joined = kMostSubRows;
        for (; edge != layout.edges.end() && edge->to == index; ++edge) {
            carriesOn = carriesOn || edge->from == index - 1;
            if (edge->from >= 0 && layout.nodes[edge->from].row == node.row) {
                joined = std::min(joined, layout.nodes[edge->from].subRow);
            }
        }
        node.subRow = carriesOn ? joined % kMostSubRows : 0;
        while (!carriesOn && node.subRow + 1 < kMostSubRows && busy.at(node.subRow) > index) {
            ++node.subRow;
        }
        busy.at(node.subRow) = std::max(lastReader[node.box.last], index);
        layout.rows[node.row].subRows = std::max(layout.rows[node.row].subRows, node.subRow + 1);
        std::fill_n(layout.nodes.begin() + index + 1, node.box.size() - 1, node);
    }
}

// Of each node's results; the model's outputs do not count.
std::vector<int> lastReaders(const GraphLayout& layout) {
    std::vector<int> last(layout.nodes.size());
    for (const LayoutEdge& edge : layout.edges) {
        if (edge.from >= 0 && edge.to < countOf(last)) {
            last[edge.from] = edge.to;
        }
    }
    return last;
}

void assignLanes(int tensorCount, GraphLayout& layout) {
    ByTensor<int> endOf(tensorCount);
    for (const LayoutEdge& edge : layout.edges) {
        endOf[edge.tensor] = edge.to;
    }
    std::vector<LayoutEdge*> longEdges;
    for (LayoutEdge& edge : layout.edges) {
        if (edge.to > edge.from + 1) {
            longEdges.push_back(&edge);
        }
    }
    std::ranges::stable_sort(
        longEdges, {}, [&](const LayoutEdge* edge) { return endOf[edge->tensor] - edge->from; });
    // For each row and lane, the stretches that are taken: from their end to their beginning.
    std::vector<std::array<std::map<int, int>, kMostLanes>> taken(layout.rows.size());
    ByTensor<int> laneOf(tensorCount, kNone);
    for (LayoutEdge* edge : longEdges) {
        int& lane = laneOf[edge->tensor];
        if (lane == kNone) {
            const int end = endOf[edge->tensor];
            auto& lanes = taken[edge->row];
            for (lane = 0; lane + 1 < kMostLanes; ++lane) {
                const auto next = lanes.at(lane).upper_bound(edge->from);
                if (next == lanes.at(lane).end() || next->second >= end) {
                    break;
                }
            }
            lanes.at(lane).emplace(end, edge->from);
        }
        edge->lane = lane;
        layout.rows[edge->row].lanes = std::max(layout.rows[edge->row].lanes, lane + 1);
    }
}

// Edges enter a node in the order of the heights that they come from, so they do not cross there.
void assignPorts(GraphLayout& layout) {
    std::ranges::stable_sort(layout.edges, {}, [](const LayoutEdge& edge) {
        return std::tuple(edge.to, edge.lane == kNone, edge.row, -edge.lane);
    });
    for (auto begin = layout.edges.begin(); begin != layout.edges.end();) {
        const auto end = std::find_if(begin, layout.edges.end(), [&](const LayoutEdge& edge) {
            return edge.to != begin->to || (edge.lane == kNone) != (begin->lane == kNone);
        });
        for (auto edge = begin; edge != end; ++edge) {
            edge->port = static_cast<int>(edge - begin);
            edge->ports = static_cast<int>(end - begin);
        }
        begin = end;
    }
}

}  // namespace

GraphLayout layOutGraph(const Network& network, const std::vector<OpRange>& closed) {
    const Lifetimes lifetimes(network, Views::Copy);
    GraphLayout layout;
    assignRows(network, lifetimes, layout);
    closeGroups(closed, layout);
    addEdges(network, lifetimes, layout);
    assignSubRows(lastReaders(layout), layout);
    assignLanes(countOf(network.tensors), layout);
    assignPorts(layout);
    return layout;
}

}  // namespace fitscope
