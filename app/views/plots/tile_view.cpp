#include "app/views/plots/tile_view.hpp"

#include <QMouseEvent>
#include <algorithm>

#include "app/figures/tile_figure.hpp"
#include "app/state/qt_text.hpp"
#include "core/analysis/tile_geometry.hpp"

namespace fitscope::ui {

TileView::TileView(Workspace& workspace) : FigureView(workspace, "tile", "Tile") {
    setMouseTracking(true);
    setMaximumHeight((fontMetrics().height() * 5) + 94);
}

void TileView::showStageAt(OpId op) {
    op_ = op;
    position_.reset();
    update();
}

void TileView::paint(Canvas& canvas, const QRectF& area) {
    if (document().snapshot()) {
        const Analysis& analysis = document().analysis();
        const Stage& own = analysis.plan.stages[stage()];
        QRectF rest = area;
        canvas.line(area.topLeft(), area.topRight(), canvas.theme().rule());
        const QString title = own.tile ? QString("A tile of stage %1 (%2)")
                                             .arg(QString::number(stage()),
                                                  plain(stageTypes(analysis.network(), own)))
                                       : QString("The piece that operator %1 is part of").arg(op_);
        canvas.title(takeTop(rest, canvas.lineHeight() + 6).adjusted(10, 4, -10, 0), title);
        output_ = paintTile(canvas, rest, analysis, stage(), position_);
    }
}

void TileView::mouseMoveEvent(QMouseEvent* event) {
    const std::optional<TileGeometry> tile = tileGeometry(document().analysis(), stage(), {});
    if (!tile || !output_.contains(event->position())) {
        return;
    }
    const GridSize grid = document().analysis().network().tensors[tile->output].grid();
    const QPointF within = event->position() - output_.topLeft();
    const auto tileAt = [](double share, std::int64_t pixels, std::int64_t step) {
        return static_cast<std::int64_t>(share * static_cast<double>(pixels)) /
               std::max<std::int64_t>(step, 1);
    };
    position_ = {tileAt(within.y() / output_.height(), grid[kRows], tile->tiling.height),
                 tileAt(within.x() / output_.width(), grid[kColumns], tile->tiling.width)};
    update();
}

void TileView::keyPressEvent(QKeyEvent* event) {
    const std::optional<TileGeometry> tile = tileGeometry(document().analysis(), stage(), {});
    const int key = event->key();
    if (!tile || key < Qt::Key_Left || key > Qt::Key_Down) {
        FigureView::keyPressEvent(event);
        return;
    }
    GridSize position = position_.value_or(middleTile(*tile));
    const int axis = key == Qt::Key_Up || key == Qt::Key_Down ? kRows : kColumns;
    position.at(axis) = std::clamp<std::int64_t>(position.at(axis) + (key <= Qt::Key_Up ? -1 : 1),
                                                 0, tile->tileCounts.at(axis) - 1);
    position_ = position;
    update();
}

}  // namespace fitscope::ui
