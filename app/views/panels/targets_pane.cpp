#include "app/views/panels/targets_pane.hpp"

#include "app/state/qt_text.hpp"
#include "app/views/controls/target_pickers.hpp"
#include "core/advice/alternatives.hpp"

namespace fitscope::ui {
TargetsPane::TargetsPane(Workspace& workspace, Kind kind)
    : StudyPane(workspace, kind == Kind::Boards ? "Trying each board" : "Trying each runtime"),
      kind_(kind),
      table_(kind == Kind::Boards ? new TableView(workspace, "boards", "Boards")
                                  : new TableView(workspace, "runtimes", "Runtimes")),
      remark_(makeParagraph({}, LineLabel::Style::Muted)) {
    auto* content = new QWidget;
    remark_->setContentsMargins(8, 4, 8, 4);
    QVBoxLayout* column = makeColumn(content);
    column->addWidget(table_, 1);
    column->addWidget(remark_);
    setContent(content);
    connect(table_, &TableView::opened, this, [this, &workspace](int source) {
        const Target target = targets_[source];
        if (kind_ == Kind::Boards && target.board) {
            useBoard(workspace.document, *target.board);
        } else {
            useRuntime(workspace.document, target.runtime);
        }
    });
}

// Each board brings its own budgets and runtime, so those start nothing again.
Settings TargetsPane::question() const {
    Settings settings = StudyPane::question();
    if (kind_ == Kind::Boards) {
        settings.target = {.marginPercent = settings.target.marginPercent};
    }
    return settings;
}

JobLane::Work TargetsPane::workFor(const AnalyzerPtr& analyzer, const Settings& settings) {
    return [=, this, plan = kind_ == Kind::Boards ? onEachBoard : underEachRuntime](
               const JobLane::Job& job) {
        job.deliver([this, analyses = plan(*analyzer, settings, task().progressOf(job))] {
            present(analyses);
        });
    };
}

void TargetsPane::present(const std::vector<AnalysisPtr>& analyses) {
    const bool boards = kind_ == Kind::Boards;
    targets_.clear();
    for (const AnalysisPtr& analysis : analyses) {
        targets_.push_back(analysis->settings.target);
    }
    showContent();
    table_->setTable(boards ? boardTable(analyses) : runtimeTable(analyses));
    remark_->setText(boards ? "Each board with its own runtime. Double-click one to use it."
                            : "Double-click a runtime to use it.");
}

}  // namespace fitscope::ui
