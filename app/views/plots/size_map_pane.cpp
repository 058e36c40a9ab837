#include "app/views/plots/size_map_pane.hpp"

#include <QMouseEvent>

#include "app/figures/size_map_figure.hpp"
#include "app/state/qt_text.hpp"
#include "app/views/base/canvas_view.hpp"
#include "core/base/cancel.hpp"
#include "core/base/limits.hpp"

namespace fitscope::ui {

class SizeMapView : public FigureView {
public:
    explicit SizeMapView(Workspace& workspace) : FigureView(workspace, "size-map", "Size map") {
        setCursor(Qt::PointingHandCursor);
        connect(&document(), &Document::requestChanged, this, qOverload<>(&QWidget::update));
        connect(&document(), &Document::snapshotChanged, this, qOverload<>(&QWidget::update));
    }

    void setMap(const SizeMap& map) {
        sizes_ = {map, {}};
        sizes_.cells.resize(map.inputShapes.size() * map.widths.size());
        update();
    }

    void setCell(int index, const SizeCell& cell) {
        sizes_.cells[index] = cell;
        update();
    }

protected:
    void paint(Canvas& canvas, const QRectF& area) override {
        if (!sizes_.cells.empty()) {
            paintSizeMap(canvas, area, sizes_, fast(), previewedCell());
        }
    }

    void mousePressEvent(QMouseEvent* event) override {
        if (event->button() == Qt::LeftButton) {
            preview(spotAt(event->position()));
        }
    }

    void keyPressEvent(QKeyEvent* event) override {
        const int columns = sizes_.columns();
        const int cell = previewedCell() != kNone ? previewedCell()
                                                  : (sizes_.map.row * columns) + sizes_.map.column;
        if (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down) {
            preview(cell + (event->key() == Qt::Key_Up ? columns : -columns));
        } else if (event->key() == Qt::Key_Left && cell % columns > 0) {
            preview(cell - 1);
        } else if (event->key() == Qt::Key_Right && cell % columns + 1 < columns) {
            preview(cell + 1);
        } else {
            FigureView::keyPressEvent(event);
        }
    }

private:
    [[nodiscard]] Bytes fast() const {
        return document().settingsBeforePreview().target.budgets.fast.value_or(
            limits::kBudgetBytes);
    }

    [[nodiscard]] int previewedCell() const {
        const Bytes budget = fast();
        for (int cell = 0; document().preview() && cell < countOf(sizes_.cells); ++cell) {
            if (sizes_.settingsOf(cell, budget) == document().request().settings()) {
                return cell;
            }
        }
        return kNone;
    }

    void preview(int cell) {
        if (cell < 0 || cell >= countOf(sizes_.cells)) {
            return;
        }
        const std::optional<SizeCell>& planned = sizes_.cells[cell];
        if (!planned || !planned->steps.empty()) {
            document().startPreview(sizes_.settingsOf(cell, fast()));
        }
    }

    SizeMapCells sizes_;
};

SizeMapPane::SizeMapPane(Workspace& workspace)
    : StudyPane(workspace, "Planning each size"),
      view_(new SizeMapView(workspace)),
      note_(makeParagraph({}, LineLabel::Style::Muted)) {
    auto* content = new QWidget;
    QVBoxLayout* column = makeColumn(content);
    note_->setContentsMargins(8, 3, 8, 3);
    column->addWidget(view_, 1);
    column->addWidget(note_);
    setContent(content);
}

// The cells hold at every fast budget, so a drag does not plan them again.
Settings SizeMapPane::question() const {
    Settings settings = workspace().document.settingsBeforePreview();
    if (settings.target.budgets.fast) {
        settings.target.budgets.fast = limits::kBudgetBytes;
    }
    return settings;
}

JobLane::Work SizeMapPane::workFor(const AnalyzerPtr& analyzer, const Settings& settings) {
    return [=, this](const JobLane::Job& job) {
        const Result<SizeMap> map =
            settings.target.budgets.fast
                ? layOutSizeMap(*analyzer->fork(), settings, job.stop)
                : badInput("choose a board or a fast budget to see which sizes fit it.");
        job.deliver([this, map] {
            if (accept(map)) {
                view_->setMap(*map);
                note_->setText(plain(map->note));
                note_->setVisible(!map->note.empty());
            }
        });
        if (map) {
            planEveryCell(*analyzer, *map, task().progressOf(job),
                          [&](int index, const SizeCell& cell) {
                              job.deliver([=, this] { view_->setCell(index, cell); });
                          });
        }
    };
}

}  // namespace fitscope::ui
