#pragma once

#include <QWidget>
#include <functional>

#include "app/state/workspace.hpp"

namespace fitscope::ui {

// Runs the plan that is shown on the user's files, again after each change.
[[nodiscard]] QWidget* makeRunPanel(Workspace& workspace);
// Asks for a file for each of the model's inputs.
void askWhatToRunOn(Workspace& workspace, QWidget* parent);

}  // namespace fitscope::ui
