#pragma once

#include <QSplitter>
#include <QTabWidget>
#include <functional>

#include "app/state/workspace.hpp"
#include "app/window/preferences.hpp"

namespace fitscope::ui {

class BudgetBar;
class GraphPane;
class InputBar;
class TextPane;

// From the top: does it fit, where does it break, why, and what would help.
class AnalysisPage : public QWidget {
public:
    enum class Side : std::uint8_t { Inspector, Model, Remedies, Log, Notes, Run };

    AnalysisPage(Workspace& workspace, const Preferences& preferences);

    void saveLayout(Preferences& preferences) const;
    void showSide(Side side);
    void showWarnings();
    [[nodiscard]] QTabWidget& lowerTabs() const { return *lower_; }
    [[nodiscard]] QTabWidget& sideTabs() const { return *side_; }
    [[nodiscard]] BudgetBar& budgets() const { return *budgets_; }
    [[nodiscard]] GraphPane& graph() const { return *graph_; }
    [[nodiscard]] InputBar& inputs() const { return *inputs_; }

private:
    void addTabs();
    void followComparison();
    void followSideTab();

    Workspace& workspace_;
    InputBar* inputs_;
    BudgetBar* budgets_;
    GraphPane* graph_;
    TextPane* model_;
    QTabWidget* lower_;
    QTabWidget* side_;
    QSplitter* rows_;
    QSplitter* columns_;
    bool compared_ = false;
    QByteArray narrowColumns_;  // While the remedies have widened the side panel.
};

}  // namespace fitscope::ui
