#pragma once

#include "app/figures/scene.hpp"

namespace fitscope::ui {

// How much a node shows, by the width of its column.
enum class Detail : std::uint8_t { Marks, Letters, Codes, Full };
[[nodiscard]] Detail detailAt(double columnWidth);

// The graph's layout in pixels. Rows share the height that there is.
class GraphGeometry {
public:
    GraphGeometry(const GraphLayout& layout, const OperatorAxis& axis, double lineHeight);

    // Not cut to the plot. For an operator in a closed group, the group's box.
    [[nodiscard]] QRectF nodeRect(OpId op) const;
    // The level of a row's first nodes, and whether it has any height for them.
    [[nodiscard]] double rowLevel(int row) const;
    [[nodiscard]] bool rowIsOpen(int row) const { return rows_[row].open; }
    // Its corners from maker to reader, cut to the plot.
    [[nodiscard]] QPolygonF route(const LayoutEdge& edge) const;
    [[nodiscard]] double laneLevel(const LayoutEdge& edge) const;
    [[nodiscard]] double lanePitch() const { return lanePitch_; }

private:
    struct Row {
        double top = 0;  // Of its nodes.
        bool open = true;
    };

    void foldUnseenRows();

    const GraphLayout* layout_;
    const OperatorAxis* axis_;
    std::vector<Row> rows_;
    double nodeWidth_ = 0;
    double nodeHeight_ = 0;
    double plainHeight_ = 0;  // Of a single operator, which needs less than a group.
    double gap_ = 0;
    double lanePitch_ = 0;
};

// "C" for a convolution, "Cat" for a Concat: what a narrow node shows.
[[nodiscard]] QString operatorCode(const Operator& op, Detail detail);
// "C Conv · P MaxPool": the codes that these operators get. Empty where nodes show none.
[[nodiscard]] QString codeLegend(const Network& network, OpRange ops, Detail detail);

}  // namespace fitscope::ui
