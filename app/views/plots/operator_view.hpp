#pragma once

#include "app/figures/scene.hpp"
#include "app/views/base/canvas_view.hpp"

namespace fitscope::ui {

// A figure on the operator axis. A click selects, a drag pans and the wheel zooms.
class OperatorView : public FigureView {
public:
    using Painter = std::function<void(Canvas&, const QRectF&, const Scene&)>;

    OperatorView(Workspace& workspace, const QString& name, const QString& title, Painter painter);

protected:
    [[nodiscard]] double columnAt(double x, Span span) const;

    void paint(Canvas& canvas, const QRectF& area) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    Painter painter_;
    std::optional<double> heldAt_;
    bool panning_ = false;
};

// The whole model in a strip. A click or a drag moves the viewport there.
class Minimap : public OperatorView {
public:
    explicit Minimap(Workspace& workspace);

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
};

// Opens a closed group of the variant that is shown, by zooming in if that is what it takes.
void openGroup(Workspace& workspace, OpRange group);
// Opens the group around the selection if the user has closed it, and otherwise closes it.
void toggleSelectedGroup(Workspace& workspace);
// Zooms about the selection if it is in view, and otherwise about the middle.
void zoomByKey(Workspace& workspace, double factor);

}  // namespace fitscope::ui
