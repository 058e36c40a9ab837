#pragma once

#include <QEvent>

#include <gmock/gmock.h>

#include "app/state/qt_text.hpp"
#include "app/views/base/canvas_view.hpp"
#include "app/window/main_window.hpp"
#include "tests/support/places.hpp"

namespace fitscope::ui::test {

using namespace fitscope::test;

// A real window with settings of its own, and a user's hands.
class WindowTest : public ::testing::Test {
protected:
    WindowTest();

    // Runs the event loop until `done`, and throws if that takes far too long.
    static void waitFor(const std::function<bool()>& done);
    // Until no work is left, and the window is painted.
    void settle();
    void open(const std::string& model, const Budgets& budgets = {},
              const std::string& runtime = "tiled");
    // A chain of pools in the scratch folder: each needs 8 KiB untiled.
    [[nodiscard]] std::string writeChain(const std::string& name, int operators) const;

    // The visible one of that name. It throws if there is none.
    template <typename Widget = QWidget>
    [[nodiscard]] Widget& find(const QString& name) const {
        for (QWidget* widget : window->findChildren<QWidget*>(name)) {
            if (auto* found = dynamic_cast<Widget*>(widget);
                found != nullptr && widget->isVisible()) {
                return *found;
            }
        }
        throw std::runtime_error("no visible widget is named " + name.toStdString());
    }
    [[nodiscard]] bool shows(const QString& name) const;
    // Of a label, a field, a text pane, or all the labels in a widget.
    [[nodiscard]] std::string textOf(const QString& name) const;
    [[nodiscard]] const Analysis& analysis() const { return workspace.document.analysis(); }
    [[nodiscard]] const Budgets& budgets() const { return analysis().settings.target.budgets; }

    // These settle afterwards.
    void click(const QString& name);
    void clickSpot(const QString& view, const std::function<bool(const Spot&)>& wanted);
    void press(const QString& keys);
    void type(const QString& field, const QString& text);
    void pick(const QString& list, const QString& entry);
    void trigger(const QString& command);
    // This one does not. `type` is a press, a move or a release of the left button.
    void mouseOnSlider(QEvent::Type type, Bytes budget) const;

    ScratchFolder folder;
    Preferences preferences{toQt(folder.path("preferences.ini"))};
    Workspace workspace;
    std::unique_ptr<MainWindow> window;
};

}  // namespace fitscope::ui::test
