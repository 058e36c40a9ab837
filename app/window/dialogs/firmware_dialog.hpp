#pragma once

#include <QDialog>

#include "app/state/workspace.hpp"

class QLabel;
class QLineEdit;

namespace fitscope::ui {

// Writes the plan that is shown as C source, or the model's file for its runtime, or says why not.
class FirmwareDialog : public QDialog {
    Q_OBJECT

public:
    FirmwareDialog(Workspace& workspace, QWidget* parent);

signals:
    void saved(const QString& folder);

private:
    void askForFolder();
    void write();

    AnalyzerPtr analyzer_;
    AnalysisPtr analysis_;
    QLineEdit* folder_;
    QLineEdit* name_;
    QLabel* status_;
    QPushButton* export_;
    Task task_;
};

}  // namespace fitscope::ui
