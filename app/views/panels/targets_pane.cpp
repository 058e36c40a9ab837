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
    if (kind == Kind::Boards) {
        // Each board brings its own budgets and runtime, so those start nothing again.
        coverEachVariant([](Settings settings) {
            settings.target = {.marginPercent = settings.target.marginPercent};
            return settings;
        });
    }
    connect(table_, &TableView::opened, this, [this, &workspace](int source) {
        const Target target = targets_[source];
        if (kind_ == Kind::Boards && target.board) {
            useBoard(workspace.document, *target.board);
        } else {
            useRuntime(workspace.document, target.runtime);
        }
    });
}

JobLane::Work TargetsPane::workFor(const AnalyzerPtr& analyzer, const Settings& settings) {
    return [=, this, variants = eachVariant()](const JobLane::Job& job) {
        const Progress progress = task().progressOf(job);
        const auto boardsOf = [&](const Topic& variant) {
            return onEachBoard(*variant.analyzer, variant.settings, progress);
        };
        const std::vector<AnalysisPtr> first = variants.empty()
                                                   ? underEachRuntime(*analyzer, settings, progress)
                                                   : boardsOf(variants.front());
        Table table = variants.empty() ? runtimeTable(first) : boardTable(first);
        if (variants.size() > 1) {
            table = boardTable(first, boardsOf(variants.back()));
        }
        job.deliver([this, first, table] { present(first, table); });
    };
}

void TargetsPane::present(const std::vector<AnalysisPtr>& analyses, Table table) {
    const bool boards = kind_ == Kind::Boards;
    targets_.clear();
    for (const AnalysisPtr& analysis : analyses) {
        targets_.push_back(analysis->settings.target);
    }
    showContent();
    table_->setTable(std::move(table));
    remark_->setText(boards ? "Each board with its own runtime. Double-click one to use it."
                            : "Double-click a runtime to use it.");
}

}  // namespace fitscope::ui
