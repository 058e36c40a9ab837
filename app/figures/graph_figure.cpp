#include "app/figures/graph_figure.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

#include "app/figures/graph_geometry.hpp"
#include "app/figures/region_strip.hpp"
#include "app/state/qt_text.hpp"
#include "core/base/text.hpp"

namespace fitscope::ui {
namespace {

class GraphPainter {
public:
    GraphPainter(Canvas& canvas, const Scene& scene, const QRectF& plot)
        : canvas_(canvas),
          theme_(canvas.theme()),
          scene_(scene),
          analysis_(scene.analysis()),
          axis_(scene, plot),
          geometry_(scene.layout(), axis_, canvas.lineHeight()),
          detail_(detailAt(axis_.columnWidth())) {
        for (const Skip& skip : analysis_.facts->skips) {
            skips_.insert(skip.tensor);
        }
        const TensorId largest = analysis_.facts->largestTensor;
        largest_ = largest == TensorId::None ? 0 : analysis_.network().tensors[largest].bytes();
    }

    void paint() {
        paintRowLabels();
        paintEdges();
        if (detail_ == Detail::Blocks) {
            paintBlocks();
            return;
        }
        for (const OpId op : axis_.visible()) {
            paintNode(op);
        }
    }

private:
    // So many operators make a block wide enough for its label.
    [[nodiscard]] int blockSize() const {
        return static_cast<int>(std::bit_ceil(static_cast<unsigned>(100 / axis_.columnWidth())));
    }

    [[nodiscard]] bool isBroken(OpId op) const {
        return !analysis_.plan.stages[analysis_.plan.stageOf(op)].fits;
    }

    // What a rewrite has added steps back, so that the original's operators stand out.
    [[nodiscard]] QColor colourOf(OpId op) const {
        const bool added = analysis_.facts->originOf(op).value_or(Origin()).added;
        const QColor ordinary = added ? theme_.scratch : theme_.working;
        return isBroken(op) ? theme_.broken : ordinary;
    }

    // A tensor lights its maker and its readers.
    [[nodiscard]] bool lights(Item item, OpId op) const {
        if (item.kind != Item::Kind::Tensor) {
            return item == Item::ofOperator(op);
        }
        return analysis_.facts->lifetimes.born(item.tensor) == op ||
               std::ranges::binary_search(analysis_.facts->readers[item.tensor], op);
    }

    void paintRowLabels() {
        double below = axis_.plot().top() - 2;
        for (int row = 0; row < countOf(scene_.layout().rows); ++row) {
            const QRectF area(axis_.plot().left() - kGutter,
                              geometry_.rowLevel(row) - (canvas_.lineHeight() / 2), kGutter - 6,
                              canvas_.lineHeight());
            if (geometry_.rowIsOpen(row) && area.top() >= below - 2) {
                canvas_.text(area, toQt(scene_.layout().rows[row].label), theme_.muted,
                             Qt::AlignRight);
                below = area.bottom();
            }
        }
    }

    void paintEdges() {
        const OpRange visible = axis_.visible();
        const int shortest = detail_ == Detail::Blocks ? blockSize() / 2 : 0;
        std::vector<const LayoutEdge*> shown;
        for (const LayoutEdge& edge : scene_.layout().edges) {
            if (edge.to >= visible.first && edge.from <= visible.last &&
                edge.to - edge.from > shortest) {
                shown.push_back(&edge);
            }
        }
        std::ranges::stable_partition(shown, [&](const LayoutEdge* edge) {
            return scene_.selected != Item::ofTensor(edge->tensor);
        });
        for (const LayoutEdge* edge : shown) {
            paintEdge(*edge);
        }
        for (const LayoutEdge* edge : shown) {
            labelEdge(*edge);
        }
    }

    void paintEdge(const LayoutEdge& edge) {
        const Item item = Item::ofTensor(edge.tensor);
        const Tensor& tensor = analysis_.network().tensors[edge.tensor];
        const double room =
            edge.lane == kNone ? axis_.columnWidth() / 9
                               : std::min(geometry_.lanePitch() - 2, 2 + (axis_.columnWidth() / 5));
        const double width = std::round(std::clamp(
            1 + (7 * std::sqrt(ratioOf(tensor.bytes(), largest_))), 1.0, std::max(room, 1.0)));
        const QPolygonF corners = geometry_.route(edge);
        const auto stroke = [&](const QColor& colour, double thickness) {
            for (int index = 0; index + 1 < corners.size(); ++index) {
                const QRectF stretch = QRectF(corners[index], corners[index + 1]).normalized();
                const bool offPlot = stretch.right() <= axis_.plot().left() ||
                                     stretch.left() >= axis_.plot().right();
                const double half = thickness / 2;
                if (!offPlot) {
                    canvas_.fill(stretch.adjusted(-half, -half, half, half) & axis_.plot(), colour);
                    canvas_.addSpot(
                        {stretch.adjusted(-half - 2, -half - 2, half + 2, half + 2), item});
                }
            }
        };
        if (scene_.selected == item || scene_.hovered == item) {
            stroke(scene_.selected == item ? theme_.text : theme_.muted,
                   width + (scene_.selected == item ? 4 : 2));
        }
        const bool skip = edge.lane != kNone && skips_.contains(edge.tensor);
        stroke(skip ? theme_.held : theme_.scratch, width);
    }

    void labelEdge(const LayoutEdge& edge) {
        if (edge.lane == kNone || geometry_.lanePitch() < canvas_.lineHeight() * 0.7) {
            return;
        }
        const QPolygonF corners = geometry_.route(edge);
        const Tensor& tensor = analysis_.network().tensors[edge.tensor];
        const QRectF room(QPointF(corners[1].x() + 4, axis_.plot().top()),
                          QPointF(corners[2].x() - 4, axis_.plot().bottom()));
        if (tensor.shape) {
            canvas_.label({room.center().x(), corners[1].y()}, sizeText(tensor.bytes()), room,
                          theme_.text);
        }
    }

    [[nodiscard]] QStringList linesOf(int index, int most) const {
        const Operator& op = analysis_.network().operators[index];
        QStringList lines = {plain(op.type)};
        if (most >= 3 && !op.name.empty()) {
            lines << plain(op.name);
        }
        if (most >= 4 && !op.fused.empty()) {
            lines << "+ " + plain(join(op.fusedNames(), ", "));
        }
        if (most >= 2 && !op.outputs.empty()) {
            const Tensor& output = analysis_.network().outputOf(op);
            lines << (output.shape ? toQt(formatShape(*output.shape, "×")) : "? shape") + " " +
                         toQt(nameOf(output.type));
        }
        return lines;
    }

    void paintNodeText(int index, const QRectF& node) {
        const Operator& op = analysis_.network().operators[index];
        const double line = canvas_.lineHeight();
        if (node.height() < line - 4) {
            return;
        }
        if (detail_ != Detail::Full) {
            const QString type = plain(op.type);
            const bool fits = canvas_.widthOf(type) + 6 <= node.width();
            canvas_.text(node.adjusted(-1, 0, 1, 0), fits ? type : operatorCode(op, detail_),
                         theme_.text);
            return;
        }
        const QStringList lines = linesOf(index, static_cast<int>((node.height() - 2) / line));
        QRectF rest = node.adjusted(4, (node.height() - (line * countOf(lines))) / 2, -4, 0);
        for (int at = 0; at < lines.size(); ++at) {
            canvas_.text(takeTop(rest, line), lines[at], at == 0 ? theme_.text : theme_.muted);
        }
    }

    [[nodiscard]] QPen borderOf(OpId op, const QColor& colour) const {
        if (lights(scene_.selected, op)) {
            return {theme_.text, 2};
        }
        if (lights(scene_.hovered, op)) {
            return {theme_.muted, 2};
        }
        const Operator& own = analysis_.network().operators[op];
        const bool sized = own.outputs.empty() || analysis_.network().outputOf(own).shape;
        return {colour, 1, sized ? Qt::SolidLine : Qt::DashLine};
    }

    [[nodiscard]] QColor markColour(OpId op) const {
        if (std::ranges::binary_search(scene_.hits, op)) {
            return theme_.held;
        }
        return theme_.tint(colourOf(op), isBroken(op) ? 1 : 0.7);
    }

    void paintNode(OpId op) {
        const QRectF whole = geometry_.nodeRect(op);
        const QRectF node = whole & axis_.plot();
        if (node.isEmpty()) {
            return;
        }
        const bool hit = std::ranges::binary_search(scene_.hits, op);
        const QColor colour = colourOf(op);
        const QPen border = borderOf(op, colour);
        if (detail_ == Detail::Marks) {
            canvas_.fill(node, markColour(op));
            if (border.width() > 1) {
                canvas_.box(node, Qt::NoBrush, border);
            }
        } else {
            // A border would crowd a letter.
            const bool bare = detail_ == Detail::Letters && border.width() == 1 &&
                              border.style() == Qt::SolidLine;
            const QColor inside = theme_.tint(colour, bare ? 0.3 : 0.14);
            canvas_.box(QRectF(node.toRect()).adjusted(0.5, 0.5, -0.5, -0.5),
                        hit ? theme_.tint(theme_.held, 0.5) : inside, bare ? QPen(inside) : border,
                        bare ? 2 : 3);
            if (node.width() > whole.width() * 0.7) {
                paintNodeText(op, node);
            }
        }
        if (contains(analysis_.facts->floatOperators, op)) {
            canvas_.fill({node.left(), node.bottom() - 3, node.width(), 3}, theme_.held);
            canvas_.label({node.center().x(), node.bottom() + (canvas_.lineHeight() / 2) + 1},
                          "float", axis_.plot(), theme_.muted);
        }
        canvas_.addSpot({node.adjusted(-1, -2, 1, 2), Item::ofOperator(op)});
    }

    // It keeps one mark a pixel and row, and any that is broken or found.
    void paintBlock(OpRange ops) {
        const std::vector<Bytes>& live = analysis_.facts->liveBytes;
        QRectF block;
        std::vector<std::pair<QRectF, QColor>> marks;
        OpId largest = ops.first;
        for (const OpId op : ops) {
            const QRectF node = geometry_.nodeRect(op);
            const std::pair mark = {QRectF(std::floor(node.left()), node.top(),
                                           std::ceil(axis_.columnWidth()), node.height()),
                                    markColour(op)};
            if (marks.empty() || marks.back() != mark) {
                marks.push_back(mark);
                block |= mark.first;
            }
            largest = live[op] > live[largest] ? op : largest;
        }
        const QColor ordinary = theme_.tint(theme_.working, 0.7);
        std::ranges::stable_partition(marks,
                                      [&](const auto& mark) { return mark.second == ordinary; });
        for (const auto& [rect, colour] : marks) {
            canvas_.fill(rect & axis_.plot(), colour);
        }
        block &= axis_.plot();
        const QString count = toQt(counted(ops.size(), "operator"));
        const QRectF column(block.left(), axis_.plot().top(), block.width(), axis_.plot().height());
        canvas_.line(column.topRight(), column.bottomRight(), QPen(theme_.rule(), 1, Qt::DotLine));
        canvas_.label({column.center().x(), column.bottom()}, count, column, theme_.muted);
        canvas_.addSpot({block, Item::ofOperator(largest),
                         count + ", with up to " + sizeText(live[largest]) + " alive"});
    }

    void paintBlocks() {
        const int size = blockSize();
        const int count = analysis_.network().size();
        for (int op = axis_.visible().first / size * size; op <= axis_.visible().last; op += size) {
            paintBlock({op, std::min(op + size, count) - 1});
        }
    }

    Canvas& canvas_;
    const Theme& theme_;
    const Scene& scene_;
    const Analysis& analysis_;
    OperatorAxis axis_;
    GraphGeometry geometry_;
    Detail detail_;
    std::set<TensorId> skips_;
    Bytes largest_ = 0;
};

}  // namespace

void paintGraph(Canvas& canvas, const QRectF& area, const Scene& scene) {
    QRectF plot = besideGutter(area);
    paintRegionStrip(canvas, scene, plot);
    const OperatorAxis whole(scene, plot);
    paintBands(canvas, scene, whole);
    paintStageHeader(canvas, scene, takeTop(plot, std::round(canvas.lineHeight()) + 5));

    // Nodes and edges carry their own outlines, unless they are merged into blocks.
    Scene focus = scene;
    for (Item* item : {&focus.selected, &focus.hovered}) {
        if (item->kind != Item::Kind::Stage && detailAt(whole.columnWidth()) != Detail::Blocks) {
            *item = {};
        }
    }
    paintFocus(canvas, focus, whole);
    GraphPainter(canvas, scene, plot).paint();
}

double graphHeight(const GraphLayout& layout, double lineHeight) {
    double height = lineHeight + 20;
    for (const LayoutRow& row : layout.rows) {
        height += (row.subRows * (lineHeight + 12)) + (row.lanes * (lineHeight + 2));
    }
    return height;
}

}  // namespace fitscope::ui
