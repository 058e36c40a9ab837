#pragma once

#include <QWidget>

#include "app/state/workspace.hpp"

namespace fitscope::ui {

// Explains a tool's error, pasted or opened, beside the open model if there is one.
[[nodiscard]] QWidget* makeLogPanel(Workspace& workspace);
// False, and reported, if it cannot be read.
bool openLog(Workspace& workspace, const QString& path);

}  // namespace fitscope::ui
