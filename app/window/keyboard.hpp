#pragma once

class QMainWindow;
class QWidget;

// Where key presses go.
namespace fitscope::ui {

// A text field takes many keys for itself, such as Ctrl+E for "end of line". After this it keeps
// only those for editing, and the window's commands get the rest.
void putCommandsBeforeFields(QMainWindow& window);
// The first control in a page that takes keys, or else the page.
void focusInside(QWidget& page);

}  // namespace fitscope::ui
