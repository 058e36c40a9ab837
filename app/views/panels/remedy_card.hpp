#pragma once

#include <QWidget>

#include "app/state/workspace.hpp"
#include "core/advice/remedies.hpp"

namespace fitscope::ui {

// One remedy in full, with buttons to preview it and to take away what it hands over.
[[nodiscard]] QWidget* makeRemedyCard(Workspace& workspace, const Analysis& before,
                                      const Remedy& remedy, bool recommended);

}  // namespace fitscope::ui
