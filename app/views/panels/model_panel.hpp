#pragma once

#include "app/views/base/text_pane.hpp"

namespace fitscope::ui {

inline constexpr auto kWarningsAnchor = "warnings";

// The figures, findings, contract and assumptions of the model; in a comparison, the differences
// first.
[[nodiscard]] TextPane* makeModelPanel(Workspace& workspace);
// The user's own words, for the project file and the report.
[[nodiscard]] QWidget* makeNotesPanel(Notebook& notebook);

}  // namespace fitscope::ui
