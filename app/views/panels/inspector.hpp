#pragma once

#include <QWidget>

#include "app/state/workspace.hpp"

namespace fitscope::ui {

// The selected operator, tensor or stage: its tiles, its figures, and what is alive there.
[[nodiscard]] QWidget* makeInspector(Workspace& workspace);

}  // namespace fitscope::ui
