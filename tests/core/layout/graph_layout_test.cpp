#include "core/layout/graph_layout.hpp"

#include <gmock/gmock.h>

#include "core/layout/arrangement.hpp"
#include "tests/support/analyses.hpp"
#include "tests/support/network_builder.hpp"

namespace fitscope {
namespace {

using ::testing::ElementsAre;
using ::testing::Field;

std::vector<int> fieldOfNodes(const GraphLayout& layout, int LayoutNode::* field) {
    std::vector<int> values(layout.nodes.size());
    std::ranges::transform(layout.nodes, values.begin(), field);
    return values;
}

const LayoutEdge& edgeBetween(const GraphLayout& layout, int from, int to) {
    const auto found = std::ranges::find_if(
        layout.edges, [&](const LayoutEdge& edge) { return edge.from == from && edge.to == to; });
    return layout.edges.at(found - layout.edges.begin());
}

TEST(GraphLayouts, AUNetDrawsItsOwnU) {
    test::NetworkBuilder net;
    const TensorId skip = net.conv(net.input(3, 32, 32), 8);
    const TensorId bottom = net.conv(net.maxPool(skip, {.kernel = 3, .stride = 2}), 16);
    const GraphLayout layout =
        layOutGraph(net.build({net.concat({skip, net.upsample(bottom, 2)})}));

    EXPECT_THAT(layout.rows,
                ElementsAre(Field(&LayoutRow::label, "32×32"), Field(&LayoutRow::label, "16×16")));
    EXPECT_THAT(fieldOfNodes(layout, &LayoutNode::row), ElementsAre(0, 1, 1, 0, 0));
    EXPECT_EQ(edgeBetween(layout, 0, 4).lane, 0);
    EXPECT_EQ(edgeBetween(layout, 0, 1).lane, kNone);
    EXPECT_EQ(edgeBetween(layout, 3, 4).ports, 1);  // The skip enters from above.
}

TEST(GraphLayouts, AShorterSkipNestsInsideALongerOneAndAChainOfThemSharesALane) {
    test::NetworkBuilder net;
    const TensorId first = net.conv(net.input(4, 8, 8), 4);
    const TensorId second = net.conv(first, 4);
    const TensorId third = net.add(second, net.conv(second, 4));
    const TensorId fourth = net.add(third, net.conv(third, 4));
    const GraphLayout layout = layOutGraph(net.build({net.add(first, fourth)}));

    EXPECT_EQ(edgeBetween(layout, 1, 3).lane, 0);
    EXPECT_EQ(edgeBetween(layout, 3, 5).lane, 0);
    EXPECT_EQ(edgeBetween(layout, 0, 6).lane, 1);
    EXPECT_EQ(layout.rows[0].lanes, 2);
}

TEST(GraphLayouts, ParallelBranchesTakeSubRowsAndATensorWithoutAMapKeepsItsMakersRow) {
    test::NetworkBuilder net;
    const TensorId large = net.conv(net.input(4, 16, 16), 4);
    const TensorId stem = net.conv(large, 4, {.stride = 2});
    const TensorId left = net.conv(stem, 4);
    const TensorId right = net.conv(net.conv(stem, 4), 4);
    const GraphLayout layout = layOutGraph(net.build({net.globalPool(net.add(left, right))}));

    EXPECT_THAT(fieldOfNodes(layout, &LayoutNode::subRow), ElementsAre(0, 0, 0, 1, 1, 0, 0));
    EXPECT_EQ(layout.nodes.back().row, 1);
}

TEST(GraphLayouts, ManySizesAreGroupedByOctave) {
    test::NetworkBuilder net;
    TensorId x = net.input(1, 66, 66);
    for (int step = 0; step < 20; ++step) {  // 64, 62 and so on down to 26.
        x = net.conv(x, 1, {.before = 0, .after = 0});
    }
    EXPECT_THAT(layOutGraph(net.build({x})).rows, ElementsAre(Field(&LayoutRow::label, "≤ 64×64"),
                                                              Field(&LayoutRow::label, "≤ 32×32")));
}

bool shareAStretchOfLane(const LayoutEdge& a, const LayoutEdge& b) {
    return a.tensor != b.tensor && a.row == b.row && a.lane == b.lane && a.lane != kNone &&
           a.lane + 1 < kMostLanes && a.from < b.to && b.from < a.to;
}

TEST(GraphLayouts, EveryReadHasAnEdgeAndNoTwoTensorsOverlapInALane) {
    std::mt19937 random(7);
    for (int round = 0; round < 300; ++round) {
        const Network network = test::randomNetwork(random, 30);
        const GraphLayout layout = layOutGraph(network);
        for (const OpId op : network.ops()) {
            for (const TensorId id : network.operators[op].inputs) {
                ASSERT_EQ(std::ranges::count_if(layout.edges,
                                                [&](const LayoutEdge& edge) {
                                                    return edge.tensor == id && edge.to == op;
                                                }),
                          1);
            }
        }
        for (const LayoutEdge& edge : layout.edges) {
            ASSERT_EQ(edge.lane != kNone, edge.to > edge.from + 1);
            ASSERT_LT(edge.lane, layout.rows.at(edge.row).lanes);
            ASSERT_TRUE(std::ranges::none_of(layout.edges, [&](const LayoutEdge& other) {
                return shareAStretchOfLane(edge, other);
            }));
        }
    }
}

TEST(Arrangements, AModelAndItsQuantizedExportShareTheirPeakColumn) {
    const AnalysisPtr a = test::analyzed(test::sampleAnalyzer("unet320_f32"), {});
    const AnalysisPtr b = test::analyzed(test::sampleAnalyzer("unet320_int8"), {});
    const Arrangement both = arrange({a, b});
    const int column = both.columns[0][a->facts->peakOperator];

    EXPECT_EQ(both.columns[1][b->facts->peakOperator], column);
    EXPECT_EQ(both.operatorNear(1, column), b->facts->peakOperator);
    EXPECT_EQ(both.operatorNear(0, both.columnCount + 5), a->network().size() - 1);
}

}  // namespace
}  // namespace fitscope
