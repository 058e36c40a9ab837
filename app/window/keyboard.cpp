#include "app/window/keyboard.hpp"

#include <QAction>
#include <QApplication>
#include <QKeyEvent>
#include <QMainWindow>
#include <algorithm>

namespace fitscope::ui {
namespace {

class CommandKeys : public QObject {
public:
    explicit CommandKeys(QMainWindow& window) : QObject(&window), window_(window) {}

protected:
    bool eventFilter(QObject* target, QEvent* event) override {
        if (event->type() != QEvent::ShortcutOverride || !target->isWidgetType() ||
            static_cast<QWidget*>(target)->window() != &window_) {
            return false;
        }
        const auto* key = static_cast<QKeyEvent*>(event);
        for (const auto editing :
             {QKeySequence::Undo, QKeySequence::Redo, QKeySequence::Copy, QKeySequence::Cancel}) {
            if (key->matches(editing)) {
                return false;
            }
        }
        const QKeySequence pressed(key->keyCombination());
        return std::ranges::any_of(window_.findChildren<QAction*>(), [&](const QAction* action) {
            return action->isEnabled() && action->shortcuts().contains(pressed);
        });
    }

private:
    QMainWindow& window_;
};

}  // namespace

void putCommandsBeforeFields(QMainWindow& window) {
    QApplication::instance()->installEventFilter(new CommandKeys(window));
}

void focusInside(QWidget& page) {
    const auto takesKeys = [](const QWidget* widget) {
        return widget->isVisible() && widget->isEnabled() &&
               (widget->focusProxy() != nullptr || (widget->focusPolicy() & Qt::TabFocus) != 0);
    };
    QList<QWidget*> widgets = page.findChildren<QWidget*>();
    widgets.prepend(&page);
    const auto first = std::ranges::find_if(widgets, takesKeys);
    (first == widgets.end() ? &page : *first)->setFocus(Qt::ShortcutFocusReason);
}

}  // namespace fitscope::ui
