#include "core/layout/graph_layout.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "core/graph/lifetimes.hpp"

namespace fitscope {
namespace {

const Tensor* mapOf(const Network& network, const std::vector<TensorId>& ids) {
    if (ids.empty()) {
        return nullptr;
    }
    const Tensor& tensor = network.tensors[ids.front()];
    return tensor.shape && tensor.hasGrid() && tensor.pixels() > 1 ? &tensor : nullptr;
}

// Sizes share a row when they share this key. Coarseness 1 groups by octaves of a map's side.
std::int64_t groupOf(std::int64_t pixels, int coarseness) {
    const auto bits =
        static_cast<std::int64_t>(std::bit_width(static_cast<std::uint64_t>(pixels - 1)));
    return coarseness == 0 ? pixels : ceilDivide(bits, std::int64_t{2} * coarseness);
}

// Fills `rows`, and returns the row of each pixel count.
std::map<std::int64_t, int> makeRows(const Network& network, std::vector<LayoutRow>& rows) {
    std::map<std::int64_t, std::string, std::greater<>> sizes;
    for (const Operator& op : network.operators) {
        if (const Tensor* map = mapOf(network, op.outputs)) {
            const Shape grid = {map->extent(kRows), map->extent(kColumns)};
            sizes.try_emplace(map->pixels(), formatShape(grid, "×"));
        }
    }
    for (int coarseness = 0;; ++coarseness) {
        std::map<std::int64_t, int> rowOf;
        rows.clear();
        std::int64_t group = -1;
        std::string largest;  // In the newest row.
        for (const auto& [pixels, label] : sizes) {
            if (std::exchange(group, groupOf(pixels, coarseness)) != groupOf(pixels, coarseness)) {
                rows.push_back({label});
                largest = label;
            } else {
                rows.back().label = "≤ " + largest;
            }
            rowOf[pixels] = countOf(rows) - 1;
        }
        if (countOf(rows) <= kMostRows) {
            rows.resize(std::max<std::size_t>(rows.size(), 1));
            return rowOf;
        }
    }
}

void assignRows(const Network& network, const Lifetimes& lifetimes, GraphLayout& layout) {
    const std::map<std::int64_t, int> rowOf = makeRows(network, layout.rows);
    for (const Operator& op : network.operators) {
        int row = 0;
        if (const Tensor* map = mapOf(network, op.outputs)) {
            row = rowOf.at(map->pixels());
        } else {
            int newest = -1;
            for (const TensorId id : op.inputs) {
                newest = std::max<int>(newest, lifetimes.born(id));
            }
            row = newest >= 0 && newest < countOf(layout.nodes) ? layout.nodes[newest].row : 0;
        }
        layout.nodes.push_back({.row = row});
    }
}

// An operator that carries on from its neighbour stays level with what it joins. One that starts a
// branch takes the first sub-row whose last result has been used.
void assignSubRows(const Network& network, const Lifetimes& lifetimes, GraphLayout& layout) {
    std::vector<std::array<int, kMostSubRows>> busyUntil(layout.rows.size());
    for (const OpId index : network.ops()) {
        const Operator& op = network.operators[index];
        LayoutNode& node = layout.nodes[index];
        auto& busy = busyUntil[node.row];
        bool carriesOn = false;
        int joined = kMostSubRows;
        for (const TensorId id : op.inputs) {
            const int maker = lifetimes.born(id);
            carriesOn = carriesOn || maker == index - 1;
            if (maker >= 0 && layout.nodes[maker].row == node.row) {
                joined = std::min(joined, layout.nodes[maker].subRow);
            }
        }
        if (carriesOn) {
            node.subRow = joined % kMostSubRows;
        } else {
            while (node.subRow + 1 < kMostSubRows && busy.at(node.subRow) > index) {
                ++node.subRow;
            }
        }
        const int dies = op.outputs.empty() ? index : lifetimes.dies(op.outputs.front());
        busy.at(node.subRow) = dies < network.size() ? dies : index;
        LayoutRow& row = layout.rows[node.row];
        row.subRows = std::max(row.subRows, node.subRow + 1);
    }
}

void addEdges(const Network& network, const Lifetimes& lifetimes, GraphLayout& layout) {
    const int count = network.size();
    ByTensor<int> rowOfTensor(network.tensors.size(), kNone);
    for (int to = 0; to <= count; ++to) {
        const std::vector<TensorId>& reads =
            to < count ? network.operators[to].inputs : network.outputs;
        for (const TensorId id : std::set<TensorId>(reads.begin(), reads.end())) {
            const int from = lifetimes.born(id);
            if (rowOfTensor[id] == kNone) {
                rowOfTensor[id] = layout.nodes[from >= 0 ? from : std::min(to, count - 1)].row;
            }
            layout.edges.push_back({.tensor = id, .from = from, .to = to, .row = rowOfTensor[id]});
        }
    }
}

void assignLanes(const Lifetimes& lifetimes, int tensorCount, GraphLayout& layout) {
    std::vector<LayoutEdge*> longEdges;
    for (LayoutEdge& edge : layout.edges) {
        if (edge.to > edge.from + 1) {
            longEdges.push_back(&edge);
        }
    }
    std::ranges::stable_sort(longEdges, {}, [&](const LayoutEdge* edge) {
        return lifetimes.dies(edge->tensor) - edge->from;
    });
    // For each row and lane, the stretches that are taken: from their end to their beginning.
    std::vector<std::array<std::map<int, int>, kMostLanes>> taken(layout.rows.size());
    ByTensor<int> laneOf(tensorCount, kNone);
    for (LayoutEdge* edge : longEdges) {
        int& lane = laneOf[edge->tensor];
        if (lane == kNone) {
            const int end = lifetimes.dies(edge->tensor);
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

GraphLayout layOutGraph(const Network& network) {
    const Lifetimes lifetimes(network, Views::Copy);
    GraphLayout layout;
    assignRows(network, lifetimes, layout);
    assignSubRows(network, lifetimes, layout);
    addEdges(network, lifetimes, layout);
    assignLanes(lifetimes, countOf(network.tensors), layout);
    assignPorts(layout);
    return layout;
}

}  // namespace fitscope
