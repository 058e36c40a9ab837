#pragma once

#include <QWidget>

#include "app/figures/canvas.hpp"
#include "app/state/workspace.hpp"

namespace fitscope::ui {

// A widget that paints on a Canvas, and shows the tooltips of its spots.
class CanvasView : public QWidget {
public:
    explicit CanvasView(Workspace& workspace) : workspace_(workspace) {}

    // As they were last painted.
    [[nodiscard]] const std::vector<Spot>& spots() const { return spots_; }

protected:
    virtual void paint(Canvas& canvas, const QRectF& area) = 0;

    [[nodiscard]] Workspace& workspace() const { return workspace_; }
    [[nodiscard]] Document& document() const { return workspace_.document; }
    // The index of the topmost spot there, or kNone.
    [[nodiscard]] int spotAt(QPointF position) const;
    [[nodiscard]] Item itemAt(QPointF position) const;

    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    Workspace& workspace_;
    std::vector<Spot> spots_;
    SnapshotPtr painted_;  // The items of the spots mean something only in this.
    int paintedVariant_ = 0;
};

// A view that is also a picture, to copy or to save.
class FigureView : public CanvasView {
    Q_OBJECT

public:
    FigureView(Workspace& workspace, const QString& name, const QString& title);

    // SVG by that extension, and otherwise PNG at twice the size.
    [[nodiscard]] Status save(const QString& path);
    void askAndSave();
    void copy();

protected:
    void paintEvent(QPaintEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    void paintOn(QPaintDevice& device);
    [[nodiscard]] QImage picture();

    bool dimmed_ = false;
};

}  // namespace fitscope::ui
