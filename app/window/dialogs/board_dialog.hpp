#pragma once

#include <QDialog>

#include "app/state/workspace.hpp"
#include "app/views/base/widgets.hpp"
#include "app/views/controls/size_field.hpp"

class QFormLayout;
class QLineEdit;
class QTableWidget;

namespace fitscope::ui {

// Edits a copy of the board, starting from the budgets that are set, to use or to save as a file.
class BoardDialog : public QDialog {
public:
    BoardDialog(Workspace& workspace, QWidget* parent);

    // It takes the board and closes if that works, and otherwise says why not.
    void saveAs(const QString& path);

private:
    [[nodiscard]] QLayout* makeForm(const Target& target);
    void addPool(const Pool& pool, const QString& use);
    void addTimeRows(QFormLayout* form);
    [[nodiscard]] Status readTime(Board& board) const;
    [[nodiscard]] Result<Board> edited() const;
    void finish(const Result<Board>& board);
    void askAndSave();

    Workspace& workspace_;
    Board original_;
    QLineEdit* name_;
    QComboBox* runtime_;
    QComboBox* kernels_;
    QComboBox* npu_;
    QComboBox* core_;
    QLineEdit* clock_;
    QLineEdit* measured_;
    std::array<SizeField*, 3> budgets_;
    QTableWidget* pools_;
    QLabel* problem_;
};

}  // namespace fitscope::ui
