#include "app/figures/graph_geometry.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "app/state/qt_text.hpp"

namespace fitscope::ui {

Detail detailAt(double columnWidth) {
    if (columnWidth >= 120) {
        return Detail::Full;
    }
    if (columnWidth >= 24) {
        return Detail::Codes;
    }
    if (columnWidth >= 12) {
        return Detail::Letters;
    }
    return columnWidth >= 3 ? Detail::Marks : Detail::Blocks;
}

GraphGeometry::GraphGeometry(const GraphLayout& layout, const OperatorAxis& axis, double lineHeight)
    : layout_(&layout), axis_(&axis), rows_(layout.rows.size()) {
    const double column = axis.columnWidth();
    const Detail detail = detailAt(column);
    nodeWidth_ =
        std::min(column - std::clamp(column * 0.18, std::min(column / 2, 1.0), 28.0), 200.0);
    if (detail == Detail::Full) {
        foldUnseenRows();
    }
    int nodes = 0;
    int lanes = 0;
    for (int row = 0; row < countOf(rows_); ++row) {
        nodes += rows_[row].open ? layout.rows[row].subRows : 0;
        lanes += layout.rows[row].lanes;
    }
    // Lanes give way first, then nodes. Height to spare goes between the rows.
    const double foot = detail == Detail::Blocks ? lineHeight : 0;  // For the blocks' labels.
    const double height = std::max(axis.plot().height() - foot - 8, 8.0);
    const double wanted = (lineHeight * (detail == Detail::Full ? 4 : 1)) + 8;
    const double tightest = std::min(4.0, height / 2 / std::max(lanes, 1));
    lanePitch_ = std::clamp((height - (nodes * (wanted + 3))) / std::max(lanes, 1), tightest,
                            lineHeight + 3);
    const double each = (height - (lanes * lanePitch_)) / std::max(nodes, 1);
    nodeHeight_ = std::floor(std::clamp(each - 3, 2.0, wanted));
    gap_ = std::min(each - nodeHeight_, 30.0);
    double y = axis.plot().center().y() -
               (((nodes * (nodeHeight_ + gap_)) + (lanes * lanePitch_) + foot - gap_) / 2);
    for (int row = 0; row < countOf(rows_); ++row) {
        y += layout.rows[row].lanes * lanePitch_;
        rows_[row].top = std::round(y);
        y += rows_[row].open ? layout.rows[row].subRows * (nodeHeight_ + gap_) : 0;
    }
}

// Nodes in full need four lines, which the rows in view get from the rest.
void GraphGeometry::foldUnseenRows() {
    for (Row& row : rows_) {
        row.open = false;
    }
    for (const OpId op : axis_->visible()) {
        rows_[layout_->nodes[op].row].open = true;
    }
}

QRectF GraphGeometry::nodeRect(OpId op) const {
    const LayoutNode& node = layout_->nodes[op];
    const Row& row = rows_[node.row];
    const double left = axis_->centreOf(op) - (nodeWidth_ / 2);
    if (!row.open) {
        return {left, row.top, nodeWidth_, 0};
    }
    return {left, row.top + std::round(node.subRow * (nodeHeight_ + gap_)), nodeWidth_,
            nodeHeight_};
}

double GraphGeometry::rowLevel(int row) const {
    return rows_[row].top + (nodeHeight_ / 2);
}

double GraphGeometry::laneLevel(const LayoutEdge& edge) const {
    return std::round(rows_[edge.row].top - ((edge.lane + 0.6) * lanePitch_));
}

QPolygonF GraphGeometry::route(const LayoutEdge& edge) const {
    const int count = countOf(layout_->nodes);
    const double half = axis_->columnWidth() / 2;
    const QRectF maker = nodeRect(OpId(std::max(edge.from, 0)));
    const QRectF reader = nodeRect(OpId(std::min(edge.to, count - 1)));
    const bool inLane = edge.lane != kNone;
    QPointF start(maker.right(), maker.center().y());
    QPointF end(reader.left(),
                reader.top() + (reader.height() * (edge.port + 1) / (edge.ports + 1)));
    if (edge.from < 0) {
        start = {axis_->centreOf(-1), inLane ? laneLevel(edge) : end.y()};
    }
    if (edge.to == count) {
        end = {axis_->centreOf(count), inLane ? laneLevel(edge) : start.y()};
    }
    // Upright stretches keep to the columns of its two ends or the gaps, where no other node is.
    QPolygonF corners;
    if (inLane) {
        const double lane = laneLevel(edge);
        if (edge.from >= 0) {
            start = {maker.left() + (maker.width() * 0.75), maker.top()};
        }
        if (edge.to < count) {
            const int order = lane < reader.top() ? edge.ports - 1 - edge.port : edge.port;
            end = {reader.left() + (reader.width() * 0.6 * (order + 0.5) / edge.ports),
                   lane < reader.top() ? reader.top() : reader.bottom()};
        }
        corners = {start, {start.x(), lane}, {end.x(), lane}, end};
    } else {
        const double turn = axis_->centreOf(edge.to) - half;
        if (std::abs(start.y() - end.y()) < nodeHeight_ / 2) {
            start.setY(end.y());
        }
        corners = {start, {turn, start.y()}, {turn, end.y()}, end};
    }
    for (QPointF& corner : corners) {
        corner = {axis_->clamped(corner.x()), std::round(corner.y())};
    }
    return corners;
}

QString operatorCode(const Operator& op, Detail detail) {
    const auto either = [&](const char* letter, const QString& code) {
        return detail == Detail::Letters ? QString(letter) : code;
    };
    switch (op.role) {
        case Role::Conv:
            return op.groups > 1 ? either("D", "DW") : "C";
        case Role::ConvTranspose:
        case Role::Resize:
            return either("U", "Up");
        case Role::Pool:
        case Role::GlobalPool:
            return "P";
        case Role::Concat:
            return either("‖", "Cat");
        case Role::Dense:
            return either("F", "FC");
        case Role::Quantize:
            return "Q";
        case Role::Dequantize:
            return either("", "DQ");
        default:
            break;
    }
    if (op.family == Family::Add || op.family == Family::Mul) {
        return op.family == Family::Add ? "+" : "×";
    }
    return either("", plain(op.family == Family::Other ? op.type : nameOf(op.family)).left(2));
}

QString codeLegend(const Network& network, OpRange ops, Detail detail) {
    if (detail != Detail::Letters && detail != Detail::Codes) {
        return {};
    }
    std::map<QString, QStringList> types;
    QStringList codes;
    for (const OpId index : ops) {
        const Operator& op = network.operators[index];
        const QString code = operatorCode(op, detail);
        const QString type =
            (op.type == "Conv" && op.groups > 1 ? "grouped " : "") + plain(op.type).left(30);
        if (!code.isEmpty() && !types[code].contains(type)) {
            types[code] << type;
            codes << code;
        }
    }
    codes.removeDuplicates();
    for (QString& code : codes) {
        code += " " + types[code].join(", ");
    }
    return codes.join("  ·  ");
}

}  // namespace fitscope::ui
