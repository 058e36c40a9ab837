#pragma once

#include <QWidget>

#include "app/state/workspace.hpp"

// Small windows that only show something. Each deletes itself when it is closed.
namespace fitscope::ui {

void showGlossary(Workspace& workspace, QWidget* parent);
void showAbout(QWidget* parent);
// The log panel on its own, for when no model is open.
void showLogDialog(Workspace& workspace, QWidget* parent);

}  // namespace fitscope::ui
