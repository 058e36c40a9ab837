#pragma once

#include <QWidget>

#include "app/state/workspace.hpp"

namespace fitscope::ui {

// The stage bars and the untiled track, with a switch for what the bars measure.
[[nodiscard]] QWidget* makeMemoryPane(Workspace& workspace);
// The lifetime map, with a switch for the pool.
[[nodiscard]] QWidget* makeLifetimePane(Workspace& workspace);

}  // namespace fitscope::ui
