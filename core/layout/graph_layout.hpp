#pragma once

#include <string>
#include <vector>

#include "core/graph/network.hpp"

// Where a network is drawn. Operator i takes column i, and a row holds one feature-map size:
//
//   32×32   Conv ====== skip ======= Concat      A long edge runs in a lane above its row.
//   16×16        Pool - Conv - Up                Shorter edges take nearer lanes, so they nest.
//
// Past kMostLanes and kMostSubRows, the outermost one is shared.
namespace fitscope {

inline constexpr int kMostRows = 8;
inline constexpr int kMostSubRows = 3;
inline constexpr int kMostLanes = 10;

struct LayoutRow {
    std::string label;  // "320×320", "≤ 56×56" for a group, or empty in a model without maps.
    int subRows = 0;    // None if closed groups hide all its operators.
    int lanes = 0;
};

struct LayoutNode {
    int row = 0;
    int subRow = 0;
    OpRange box = {};  // Its own column, or those of the closed group that hides it.
};

struct LayoutEdge {
    TensorId tensor = TensorId::None;
    int from = 0;      // -1 for a model input.
    int to = 0;        // The operator count for a model output.
    int row = 0;       // That of its lane.
    int lane = kNone;  // None between neighbours. The edges of one tensor share a lane.
    int port = 0;      // Among the `ports` edges that enter its reader the same way, highest first.
    int ports = 1;
};

struct GraphLayout {
    std::vector<LayoutRow> rows;  // Largest maps first.
    std::vector<LayoutNode> nodes;
    std::vector<LayoutEdge> edges;  // By rising `to`.
};

// Each of `closed`, which rise and do not overlap, is one node. Edges end at its two ends, and of
// those between the same two nodes only the largest tensor's is kept.
[[nodiscard]] GraphLayout layOutGraph(const Network& network,
                                      const std::vector<OpRange>& closed = {});

}  // namespace fitscope
