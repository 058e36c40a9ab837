#include "app/views/base/canvas_view.hpp"

#include <QBuffer>
#include <QClipboard>
#include <QContextMenuEvent>
#include <QGuiApplication>
#include <QMenu>
#include <QSvgGenerator>
#include <QToolTip>

#include "app/state/qt_text.hpp"
#include "app/views/base/descriptions.hpp"
#include "app/views/base/widgets.hpp"

namespace fitscope::ui {

int CanvasView::spotAt(QPointF position) const {
    int index = countOf(spots_) - 1;
    while (index >= 0 && !spots_[index].area.contains(position)) {
        --index;
    }
    return index;
}

Item CanvasView::itemAt(QPointF position) const {
    const int spot = spotAt(position);
    const bool current = painted_ && painted_->arrangement == document().snapshot()->arrangement &&
                         paintedVariant_ == document().variant();
    return spot != kNone && current ? spots_[spot].item : Item();
}

bool CanvasView::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip) {
        return QWidget::event(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    const int spot = spotAt(help->pos());
    QString text = spot == kNone ? QString() : spots_[spot].note;
    if (text.isEmpty() && itemAt(help->pos()).any()) {
        text = summaryOf(document().analysis(), itemAt(help->pos()));
    }
    QToolTip::showText(help->globalPos(), text.isEmpty() ? text : tooltip(text), this);
    return true;
}

void CanvasView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    Canvas canvas(painter, screenTheme());
    paint(canvas, rect());
    spots_ = canvas.takeSpots();
    painted_ = document().snapshot();
    paintedVariant_ = document().variant();
}

FigureView::FigureView(Workspace& workspace, const QString& name, const QString& title)
    : CanvasView(workspace) {
    setNames(this, name, title);
    setFocusPolicy(Qt::StrongFocus);
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    connect(&document(), &Document::lagChanged, this, [this] {
        if (std::exchange(dimmed_, document().lagging()) != document().lagging()) {
            update();
        }
    });
}

void FigureView::paintEvent(QPaintEvent* event) {
    CanvasView::paintEvent(event);
    QPainter painter(this);
    if (hasFocus() && window()->testAttribute(Qt::WA_KeyboardFocusChange)) {
        painter.setPen(palette().color(QPalette::Link));
        painter.drawRect(rect().adjusted(0, 0, -1, -1));
    }
    if (dimmed_ || !isEnabled()) {
        painter.setOpacity(0.6);
        painter.fillRect(rect(), palette().base());
    }
}

void FigureView::paintOn(QPaintDevice& device) {
    QPainter painter(&device);
    Canvas canvas(painter, screenTheme());
    canvas.fill(rect(), canvas.theme().ground);
    paint(canvas, rect());
}

QImage FigureView::picture() {
    QImage image(size() * 2, QImage::Format_RGB32);
    image.setDevicePixelRatio(2);
    paintOn(image);
    return image;
}

Status FigureView::save(const QString& path) {
    QBuffer buffer;
    if (extensionOf(path.toStdString()) == ".svg") {
        QSvgGenerator svg;
        svg.setOutputDevice(&buffer);
        svg.setSize(size());
        svg.setViewBox(rect());
        svg.setResolution(96);
        svg.setTitle(accessibleName());
        svg.setDescription("Drawn by fitscope");
        paintOn(svg);
    } else {
        picture().save(&buffer, "PNG");
    }
    return writeFileAtomically(path.toStdString(), buffer.data().toStdString());
}

void FigureView::askAndSave() {
    const std::string model = document().snapshot() ? document().analysis().model().path : "build";
    const QString path =
        askWhereToSave(this, "Save the picture", pathBeside(model, "-" + objectName()),
                       {"PNG picture (*.png)", "SVG drawing (*.svg)"});
    if (!path.isEmpty()) {
        workspace().check(save(path));
    }
}

void FigureView::copy() {
    QGuiApplication::clipboard()->setImage(picture());
}

void FigureView::contextMenuEvent(QContextMenuEvent* event) {
    QMenu menu(this);
    menu.addAction("Copy picture", this, &FigureView::copy);
    menu.addAction("Save as PNG or SVG…", this, &FigureView::askAndSave);
    menu.exec(event->globalPos());
}

}  // namespace fitscope::ui
