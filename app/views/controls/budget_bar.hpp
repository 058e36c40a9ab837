#pragma once

#include "app/state/workspace.hpp"
#include "app/views/base/widgets.hpp"
#include "app/views/controls/size_field.hpp"

namespace fitscope::ui {

// The slider between the fields of the three budgets.
class BudgetBar : public QWidget {
public:
    explicit BudgetBar(Workspace& workspace);

    void focusFastField();

private:
    void showBudgets();
    void showShares();
    [[nodiscard]] QLayout* makeGroup(const QString& caption, const std::string& term,
                                     SizeField* field, LineLabel* share,
                                     std::optional<Bytes> Budgets::* budget);

    Document& document_;
    SizeField* fast_;
    SizeField* slow_;
    SizeField* flash_;
    LineLabel* compute_;
    LineLabel* slowShare_;
    LineLabel* flashShare_;
    LineLabel* problem_;
};

}  // namespace fitscope::ui
