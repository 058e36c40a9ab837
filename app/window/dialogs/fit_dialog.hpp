#pragma once

#include <QDialog>

#include "app/state/workspace.hpp"
#include "core/run/fitted_file.hpp"

class QBoxLayout;
class QLabel;
class QLineEdit;

namespace fitscope::ui {

class TextPane;

// Shows the rewrite that fits the current target, writes it, and then says what was checked.
class FitDialog : public QDialog {
    Q_OBJECT

public:
    FitDialog(Workspace& workspace, QWidget* parent);

signals:
    // With the settings that the new file is analysed under.
    void saved(const QString& path, const fitscope::Settings& settings);

private:
    void addChoice(QBoxLayout* column, const QString& name, const QString& text, bool checked,
                   const std::function<void(bool)>& apply);
    void askForFile();
    void search();
    void write();
    void refresh(const QString& status);

    AnalyzerPtr analyzer_;
    Settings settings_;
    AnalysisPtr before_;
    AnalysisPtr after_;  // Null while it is searched for.
    std::optional<FittedFile> saved_;
    QString agreedToReplace_;
    QLabel* verdict_;
    TextPane* details_;
    QWidget* form_;
    QLineEdit* file_;
    QLabel* status_;
    QPushButton* close_;
    QPushButton* save_;
    Task task_;
};

}  // namespace fitscope::ui
