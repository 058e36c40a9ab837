#pragma once

#include <QStatusBar>

#include "app/state/workspace.hpp"

namespace fitscope::ui {

// The open model in a line, and any work that takes long enough to show, with its Cancel.
[[nodiscard]] QStatusBar* makeActivityBar(Workspace& workspace);

}  // namespace fitscope::ui
