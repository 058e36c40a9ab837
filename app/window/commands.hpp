#pragma once

namespace fitscope::ui {

class MainWindow;

// The menus with their keys, and the tool bar. An action's object name is its text.
void addCommands(MainWindow& window);

}  // namespace fitscope::ui
