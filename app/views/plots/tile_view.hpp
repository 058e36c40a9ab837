#pragma once

#include "app/views/base/canvas_view.hpp"

namespace fitscope::ui {

// One stage's tiles. The pointer or the arrow keys move the tile that is shown.
class TileView : public FigureView {
public:
    explicit TileView(Workspace& workspace);

    // The stage that holds this operator.
    void showStageAt(OpId op);

protected:
    void paint(Canvas& canvas, const QRectF& area) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    [[nodiscard]] int stage() const { return document().analysis().plan.stageOf(op_); }

    OpId op_;
    std::optional<GridSize> position_;
    QRectF output_;
};

}  // namespace fitscope::ui
