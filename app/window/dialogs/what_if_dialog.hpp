#pragma once

#include <QDialog>

#include "app/state/workspace.hpp"
#include "core/settings/table.hpp"

class QFormLayout;
class QLabel;

namespace fitscope::ui {

// Every what-if in one form, where they combine. It stays open beside the window, which previews
// them as they are set.
class WhatIfDialog : public QDialog {
public:
    WhatIfDialog(Workspace& workspace, QWidget* parent);

private:
    void addInputSize(QFormLayout* form);
    void addSetting(QFormLayout* form, const Setting& setting);
    void apply(const Setting& setting, const std::string& value);
    void showVerdict();

    Document& document_;
    QLabel* verdict_;
};

}  // namespace fitscope::ui
