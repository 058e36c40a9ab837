#include "app/window/analysis_page.hpp"

#include <QTabBar>

#include "app/views/controls/budget_bar.hpp"
#include "app/views/controls/input_bar.hpp"
#include "app/views/controls/verdict_bar.hpp"
#include "app/views/controls/what_if_bar.hpp"
#include "app/views/panels/inputs_frame.hpp"
#include "app/views/panels/inspector.hpp"
#include "app/views/panels/log_panel.hpp"
#include "app/views/panels/model_panel.hpp"
#include "app/views/panels/remedies_panel.hpp"
#include "app/views/panels/run_panel.hpp"
#include "app/views/panels/table_pane.hpp"
#include "app/views/panels/targets_pane.hpp"
#include "app/views/plots/graph_pane.hpp"
#include "app/views/plots/memory_panes.hpp"
#include "app/views/plots/size_map_pane.hpp"
#include "app/views/plots/sweep_pane.hpp"

namespace fitscope::ui {
namespace {

constexpr int kSideWidth = 320;
constexpr int kRemediesWidth = 560;

// Without a frame, so that the plots in it line up with the graph.
QTabWidget* makeTabs(const QString& name, const QString& title) {
    auto* tabs = new QTabWidget;
    setNames(tabs, name, title);
    tabs->setDocumentMode(true);
    return tabs;
}

QSplitter* makeSplitter(Qt::Orientation orientation, QWidget* first, QWidget* second) {
    auto* splitter = new QSplitter(orientation);
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(first);
    splitter->addWidget(second);
    return splitter;
}

}  // namespace

AnalysisPage::AnalysisPage(Workspace& workspace, const Preferences& preferences)
    : workspace_(workspace),
      inputs_(new InputBar(workspace)),
      budgets_(new BudgetBar(workspace)),
      graph_(new GraphPane(workspace)),
      model_(makeModelPanel(workspace)),
      lower_(makeTabs("lowerTabs", "Views")),
      side_(makeTabs("sideTabs", "Panels")),
      rows_(makeSplitter(Qt::Vertical, graph_, lower_)),
      columns_(makeSplitter(Qt::Horizontal, rows_, side_)) {
    addTabs();
    auto* verdict = new VerdictBar(workspace);
    QVBoxLayout* column = makeColumn(this);
    column->addWidget(new WhatIfBar(workspace));
    column->addWidget(verdict);
    column->addWidget(inputs_);
    column->addWidget(budgets_);
    column->addWidget(columns_, 1);
    rows_->setSizes({1080, 1000});
    columns_->setStretchFactor(0, 1);
    columns_->setSizes(
        {kSideWidth, std::max(kSideWidth, side_->tabBar()->sizeHint().width() + 20)});
    rows_->restoreState(preferences.layout("rows"));
    columns_->restoreState(preferences.layout("columns"));
    setFocusProxy(budgets_);

    connect(verdict, &VerdictBar::remediesWanted, this, [this] { showSide(Side::Remedies); });
    connect(verdict, &VerdictBar::warningsWanted, this, &AnalysisPage::showWarnings);
    connect(&workspace.document, &Document::snapshotChanged, this, &AnalysisPage::followComparison);
    connect(side_, &QTabWidget::currentChanged, this, &AnalysisPage::followSideTab);
    connect(&workspace.viewport, &Viewport::graphAloneChanged, this, [this] {
        for (QWidget* other : {lower_, side_}) {
            other->setVisible(!workspace_.viewport.graphAlone());
        }
    });
}

void AnalysisPage::addTabs() {
    lower_->addTab(makeMemoryPane(workspace_), "Memory");
    lower_->addTab(makeLifetimePane(workspace_), "Lifetimes");
    lower_->addTab(new TablePane(workspace_), "Table");
    lower_->addTab(new SweepPane(workspace_), "Sweep");
    lower_->addTab(new SizeMapPane(workspace_), "Size map");
    lower_->addTab(new TargetsPane(workspace_, TargetsPane::Kind::Runtimes), "Runtimes");
    lower_->addTab(new TargetsPane(workspace_, TargetsPane::Kind::Boards), "Boards");
    side_->addTab(makeInspector(workspace_), "Inspector");
    side_->addTab(makeInputsFrame(workspace_, model_), "Model");
    side_->addTab(new RemediesPanel(workspace_), "Remedies");
    side_->addTab(makeLogPanel(workspace_), "Log");
    side_->addTab(makeNotesPanel(workspace_.notebook), "Notes");
    side_->addTab(makeRunPanel(workspace_), "Run");
}

void AnalysisPage::followComparison() {
    const bool compares = workspace_.document.snapshot()->compares();
    if (std::exchange(compared_, compares) != compares) {
        side_->setTabText(static_cast<int>(Side::Model), compares ? "A and B" : "Model");
        if (compares) {
            showSide(Side::Model);
        }
    }
}

// The table of remedies needs more room than the other panels.
void AnalysisPage::followSideTab() {
    const int wide = std::min(kRemediesWidth, columns_->width() * 45 / 100);
    if (side_->currentIndex() != static_cast<int>(Side::Remedies)) {
        columns_->restoreState(std::exchange(narrowColumns_, {}));
    } else if (side_->width() < wide) {
        narrowColumns_ = columns_->saveState();
        columns_->setSizes({columns_->width() - wide, wide});
    }
}

void AnalysisPage::saveLayout(Preferences& preferences) const {
    if (isVisible() && !workspace_.viewport.graphAlone()) {
        preferences.setLayout("rows", rows_->saveState());
        preferences.setLayout("columns",
                              narrowColumns_.isEmpty() ? columns_->saveState() : narrowColumns_);
    }
}

void AnalysisPage::showSide(Side side) {
    workspace_.viewport.setGraphAlone(false);
    side_->setCurrentIndex(static_cast<int>(side));
}

void AnalysisPage::showWarnings() {
    showSide(Side::Model);
    model_->scrollToAnchor(kWarningsAnchor);
}

}  // namespace fitscope::ui
