#pragma once

#include <QWidget>

#include "app/state/workspace.hpp"

namespace fitscope::ui {

// In a comparison, it puts the choice of inputs over `content`, and both models' outputs under it.
[[nodiscard]] QWidget* makeInputsFrame(Workspace& workspace, QWidget* content);

void askForInputFiles(Workspace& workspace, QWidget* parent);
void askForImageFolder(Workspace& workspace, QWidget* parent);
void askForLabels(Workspace& workspace, QWidget* parent);
// Files that were dropped: one whose name says so holds the labels, and the others the inputs.
[[nodiscard]] AccuracyRequest withDroppedFiles(AccuracyRequest inputs,
                                               const std::vector<std::string>& files);

}  // namespace fitscope::ui
