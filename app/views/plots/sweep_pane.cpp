#include "app/views/plots/sweep_pane.hpp"

#include <QMouseEvent>

#include "app/figures/sweep_figure.hpp"
#include "app/views/base/canvas_view.hpp"

namespace fitscope::ui {

class SweepView : public FigureView {
public:
    explicit SweepView(Workspace& workspace) : FigureView(workspace, "sweep", "Sweep") {
        setCursor(Qt::CrossCursor);
        connect(&document(), &Document::snapshotChanged, this, qOverload<>(&QWidget::update));
    }

    void setPoints(std::vector<SweepPoint> points) {
        points_ = std::move(points);
        update();
    }

protected:
    void paint(Canvas& canvas, const QRectF& area) override {
        scale_ = paintSweep(canvas, area, document().analysis(), points_);
    }

    void mousePressEvent(QMouseEvent* event) override {
        if (event->button() != Qt::LeftButton || spotAt(event->position()) == kNone) {
            return;
        }
        std::vector<BudgetMark> planned;
        planned.reserve(points_.size());
        for (const SweepPoint& point : points_) {
            planned.push_back({point.budget, {}});
        }
        choose(snappedBudget(scale_, planned, event->position().x()));
    }

    void keyPressEvent(QKeyEvent* event) override {
        const Bytes now = document().request().settings().target.budgets.fast.value_or(0);
        const auto above = std::ranges::upper_bound(points_, now, {}, &SweepPoint::budget);
        const auto notBelow = std::ranges::lower_bound(points_, now, {}, &SweepPoint::budget);
        if (event->key() == Qt::Key_Right && above != points_.end()) {
            choose(above->budget);
        } else if (event->key() == Qt::Key_Left && notBelow != points_.begin()) {
            choose(std::prev(notBelow)->budget);
        } else {
            FigureView::keyPressEvent(event);
        }
    }

private:
    void choose(Bytes budget) {
        document().edit([budget](Settings& settings) { settings.target.budgets.fast = budget; });
    }

    std::vector<SweepPoint> points_;
    BudgetScale scale_;
};

SweepPane::SweepPane(Workspace& workspace)
    : StudyPane(workspace, "Planning each budget"), view_(new SweepView(workspace)) {
    setContent(view_);
}

Settings SweepPane::question() const {
    return withoutFastBudget(StudyPane::question());
}

JobLane::Work SweepPane::workFor(const AnalyzerPtr& analyzer, const Settings& settings) {
    return [=, this](const JobLane::Job& job) {
        job.deliver([this, points = sweep(*analyzer, settings, job.stop)] {
            if (accept(points)) {
                view_->setPoints(*points);
            }
        });
    };
}

}  // namespace fitscope::ui
