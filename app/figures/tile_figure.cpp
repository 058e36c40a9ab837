#include "app/figures/tile_figure.hpp"

#include <algorithm>
#include <cmath>

#include "app/state/qt_text.hpp"
#include "core/base/text.hpp"

namespace fitscope::ui {
namespace {

using Patch = std::array<Range, 2>;

// A grid of pixels at its true aspect, unless that would make it a hairline.
struct Face {
    QRectF rect;
    GridSize grid = {1, 1};

    [[nodiscard]] QRectF rectOf(const Patch& patch) const {
        const double width = rect.width() * ratioOf(patch[kColumns].size(), grid[kColumns]);
        const double height = rect.height() * ratioOf(patch[kRows].size(), grid[kRows]);
        return {rect.left() + (rect.width() * ratioOf(patch[kColumns].begin, grid[kColumns])),
                rect.top() + (rect.height() * ratioOf(patch[kRows].begin, grid[kRows])),
                std::max(width, 2.0), std::max(height, 2.0)};
    }
};

Face faceIn(const QRectF& room, GridSize grid) {
    const QSizeF size = QSizeF(static_cast<double>(std::max<std::int64_t>(grid[kColumns], 1)),
                               static_cast<double>(std::max<std::int64_t>(grid[kRows], 1)))
                            .scaled(room.size(), Qt::KeepAspectRatio)
                            .expandedTo({10, 10});
    QRectF rect({}, size);
    rect.moveCenter(room.center());
    return {QRectF(rect.toRect()), grid};
}

QString gridText(std::int64_t rows, std::int64_t columns) {
    return toQt(formatShape({rows, columns}, "×"));
}

// Returns the room between its two captions.
QRectF paintCaptions(Canvas& canvas, QRectF panel, const QString& above, const QString& below) {
    canvas.text(takeTop(panel, canvas.lineHeight() + 4), above, canvas.theme().text);
    const QRectF room = takeTop(panel, panel.height() - canvas.lineHeight() - 4);
    canvas.text(panel, below, canvas.theme().muted);
    return room.adjusted(6, 2, -6, -2);
}

Face paintTensor(Canvas& canvas, const QRectF& panel, const QString& name, const Tensor& tensor) {
    const Theme& theme = canvas.theme();
    const QRectF room = paintCaptions(
        canvas, panel, name + " " + gridText(tensor.extent(kRows), tensor.extent(kColumns)),
        "depth " + toQt(formatCount(tensor.depth())));
    const double slant =
        2 + std::min(1.3 * std::log2(static_cast<double>(tensor.depth()) + 1), 16.0);
    const Face face = faceIn(room.adjusted(0, slant, -slant, 0), tensor.grid());
    const QRectF& rect = face.rect;
    const QPointF back(slant, -slant);
    QPainter& painter = canvas.painter();
    painter.setRenderHint(QPainter::Antialiasing, true);
    painter.setPen(theme.scratch);
    painter.setBrush(theme.tint(theme.scratch, 0.22));
    painter.drawPolygon(
        QPolygonF({rect.topLeft(), rect.topLeft() + back, rect.topRight() + back,
                   rect.bottomRight() + back, rect.bottomRight(), rect.topRight()}));
    canvas.line(rect.topRight(), rect.topRight() + back, theme.scratch);
    canvas.box(rect, theme.ground, theme.scratch);
    return face;
}

// Lines every `step` pixels of the map, thinned to stay 4 px apart.
void paintGrid(Canvas& canvas, const Face& face, GridSize step) {
    for (const int axis : {kRows, kColumns}) {
        const double length = axis == kRows ? face.rect.height() : face.rect.width();
        const double pitch =
            length * ratioOf(std::max<std::int64_t>(step.at(axis), 1), face.grid.at(axis));
        const double shown = pitch * std::ceil(4 / pitch);
        for (int index = 1; index * shown < length - 0.5; ++index) {
            const QPointF at = face.rect.topLeft() + QPointF(index * shown, index * shown);
            if (axis == kRows) {
                canvas.line({face.rect.left(), at.y()}, {face.rect.right(), at.y()},
                            canvas.theme().rule());
            } else {
                canvas.line({at.x(), face.rect.top()}, {at.x(), face.rect.bottom()},
                            canvas.theme().rule());
            }
        }
    }
}

void paintWindow(Canvas& canvas, const Face& face, const Patch& window, const Patch& share) {
    const Theme& theme = canvas.theme();
    const QRectF outer = face.rectOf(window);
    if (window != share) {
        canvas.box(outer, theme.tint(theme.held, 0.2), theme.held);
        canvas.hatch(outer, theme.held);
    }
    if (!share[kRows].empty() && !share[kColumns].empty()) {
        canvas.fill(face.rectOf(share), theme.working);
    }
}

void paintDownArrow(Canvas& canvas, const QRectF& from, double limit) {
    const QPen pen(canvas.theme().text, 1.5);
    const QPointF tip(from.center().x(), std::min(from.bottom() + 18, limit));
    if (tip.y() - from.bottom() > 8) {
        canvas.line({tip.x(), from.bottom() + 2}, tip, pen);
        canvas.line(tip + QPointF(-3, -4), tip, pen);
        canvas.line(tip + QPointF(3, -4), tip, pen);
    }
}

void paintMagnified(Canvas& canvas, const QRectF& panel, const TileGeometry& tile) {
    const GridSize size = {tile.window[kRows].size(), tile.window[kColumns].size()};
    const Face face = faceIn(
        paintCaptions(canvas, panel, "reads " + gridText(size[kRows], size[kColumns]), "magnified")
            .adjusted(8, 8, -8, -8),
        size);
    Patch share = tile.share;
    for (const int axis : {kRows, kColumns}) {
        share.at(axis).begin -= tile.window.at(axis).begin;
        share.at(axis).end -= tile.window.at(axis).begin;
    }
    paintWindow(canvas, face, {Range{0, size[kRows]}, Range{0, size[kColumns]}}, share);
    if (face.rect.width() > 4 * static_cast<double>(size[kColumns])) {
        paintGrid(canvas, face, {1, 1});
    }
}

// The channels of a group lie one behind the other, so the output is drawn as a stack of slabs.
void paintGroups(Canvas& canvas, const QRectF& panel, const CutRegion& region, int piece) {
    const Theme& theme = canvas.theme();
    const std::int64_t channels = region.output.depth();
    const QRectF room = paintCaptions(
        canvas, panel,
        "out " + gridText(region.output.extent(kRows), region.output.extent(kColumns)),
        piece == kNone ? toQt(counted(channels, "channel"))
                       : QString("channels %1 to %2")
                             .arg(region.makes[piece].begin)
                             .arg(region.makes[piece].end - 1));
    const double slant = std::min(room.width(), room.height()) * 0.4;
    const QRectF front = faceIn(room.adjusted(0, slant, -slant, 0), region.output.grid()).rect;
    const auto shifted = [&](QPointF corner, std::int64_t channel) {
        return corner + (QPointF(slant, -slant) * ratioOf(channel, channels));
    };
    QPainter& painter = canvas.painter();
    painter.setRenderHint(QPainter::Antialiasing, true);
    painter.setPen(theme.scratch);
    for (int at = 0; at < countOf(region.makes); ++at) {
        const auto [near, far] = region.makes[at];
        painter.setBrush(at == piece ? theme.working : theme.tint(theme.scratch, 0.22));
        painter.drawPolygon(
            QPolygonF({shifted(front.topLeft(), near), shifted(front.topLeft(), far),
                       shifted(front.topRight(), far), shifted(front.bottomRight(), far),
                       shifted(front.bottomRight(), near), shifted(front.topRight(), near)}));
    }
    canvas.box(front, piece == 0 ? theme.working : theme.ground, theme.scratch);
}

// A region of a rewritten model. `piece` is lit, unless it is kNone.
void paintPieces(Canvas& canvas, const QRectF& area, const CutRegion& region, int piece) {
    const Theme& theme = canvas.theme();
    QRectF rest = area.adjusted(4, 3, -4, 0);
    QRectF panel = takeTop(rest, rest.height() - canvas.lineHeight() - 4);
    panel.setWidth(panel.width() / 2);
    const Face input = paintTensor(canvas, panel, "in", region.input);
    panel.translate(panel.width(), 0);
    const auto rowsOf = [](const Face& face, Range rows) {
        return Patch{rows, Range{0, face.grid[kColumns]}};
    };
    std::vector<LegendEntry> legend;
    if (piece != kNone) {
        // Rows that the band before it has not read are its own.
        const Range reads = region.reads[piece];
        Range own = reads;
        if (region.kind != CutRegion::Kind::Channels && piece > 0 &&
            !region.reads[piece - 1].empty()) {
            const Range before = region.reads[piece - 1];
            own = overlapOf(reads, before.end <= reads.end && before.begin <= reads.begin
                                       ? Range{before.end, reads.end}
                                       : Range{reads.begin, before.begin});
        }
        legend.push_back({toQt(region.pieceName(piece)), theme.working});
        if (own != reads) {
            legend.push_back({"read again", theme.held, LegendEntry::Mark::Hatched});
        }
        paintWindow(canvas, input, rowsOf(input, reads), rowsOf(input, own));
    }
    canvas.legend(rest.adjusted(0, 0, -6, 0), legend);
    if (region.kind == CutRegion::Kind::Channels) {
        paintGroups(canvas, panel, region, piece);
        return;
    }
    const Face output = paintTensor(canvas, panel, "out", region.output);
    for (int at = 0; at < countOf(region.makes); ++at) {
        if (!region.makes[at].empty()) {
            canvas.box(output.rectOf(rowsOf(output, region.makes[at])),
                       at == piece ? QBrush(theme.working) : QBrush(Qt::NoBrush), theme.scratch);
        }
    }
}

}  // namespace

GridSize middleTile(const TileGeometry& tile) {
    return {(tile.tileCounts[kRows] - 1) / 2, (tile.tileCounts[kColumns] - 1) / 2};
}

QRectF paintTile(Canvas& canvas, const QRectF& area, const Analysis& analysis, int stage,
                 const std::optional<GridSize>& position) {
    const Stage& planned = analysis.plan.stages.at(stage);
    if (const CutRegion* region =
            planned.tile ? nullptr : analysis.facts->regionOf(planned.ops.first)) {
        paintPieces(canvas, area, *region,
                    analysis.facts->originOf(planned.ops.first).value().piece);
        return {};
    }
    std::optional<TileGeometry> tile = tileGeometry(analysis, stage, position.value_or(GridSize()));
    if (tile && !position) {
        tile = tileGeometry(analysis, stage, middleTile(*tile));
    }
    if (!tile || tile->input == TensorId::None || tile->output == TensorId::None) {
        canvas.message(area, "This stage runs whole, so it has no tiles.");
        return {};
    }
    const Theme& theme = canvas.theme();
    const bool rolling = tile->tiling.mode == TileMode::Rolling;
    QRectF rest = area.adjusted(4, 3, -4, 0);
    const QRectF panels = takeTop(rest, rest.height() - canvas.lineHeight() - 4);
    std::vector<LegendEntry> legend = {{"one tile", theme.working}};
    if (tile->window != tile->share) {
        legend.push_back({tile->keptRows > 0
                              ? "halo; " + toQt(counted(tile->keptRows, "row")) + " kept"
                              : "halo",
                          theme.held, LegendEntry::Mark::Hatched});
    }
    canvas.legend(rest.adjusted(0, 0, -6, 0), legend);

    const double side =
        std::min(panels.width() / 2, panels.height() - (2 * canvas.lineHeight())) - 24;
    const bool magnify = side / static_cast<double>(std::ranges::max(tile->tileCounts)) < 4;
    QRectF panel(panels.topLeft(), QSizeF(panels.width() / (magnify ? 3 : 2), panels.height()));
    const Face input = paintTensor(canvas, panel, "in", analysis.network().tensors[tile->input]);
    paintWindow(canvas, input, tile->window, tile->share);
    if (rolling) {
        paintDownArrow(canvas, input.rectOf(tile->window), input.rect.bottom());
    }
    panel.translate(panel.width(), 0);
    if (magnify) {
        paintMagnified(canvas, panel, *tile);
        panel.translate(panel.width(), 0);
    }
    const Face output = paintTensor(canvas, panel, "out", analysis.network().tensors[tile->output]);
    paintGrid(canvas, output, {tile->tiling.height, tile->tiling.width});
    canvas.fill(output.rectOf(tile->made), theme.working);
    return output.rect;
}

}  // namespace fitscope::ui
