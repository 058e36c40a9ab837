#include "tests/window/driver.hpp"

#include <QAction>
#include <QComboBox>
#include <QLineEdit>
#include <QTest>
#include <QTextEdit>

#include "app/views/controls/budget_slider.hpp"
#include "tests/support/analyses.hpp"
#include "tests/support/report_inputs.hpp"

namespace fitscope::ui::test {

WindowTest::WindowTest() : window(std::make_unique<MainWindow>(workspace, preferences)) {
    window->show();
    waitFor([this] { return window->isActiveWindow(); });
}

void WindowTest::waitFor(const std::function<bool()>& done) {
    constexpr int kPatienceMs = 240'000;
    if (!QTest::qWaitFor(done, kPatienceMs)) {
        throw std::runtime_error("the window did not get there");
    }
}

void WindowTest::settle() {
    QApplication::processEvents();
    waitFor([this] { return workspace.tasks.idle(); });
    QApplication::processEvents();
    if (window) {
        window->repaint();
    }
}

void WindowTest::open(const std::string& model, const Budgets& budgets,
                      const std::string& runtime) {
    window->start({.request = Request::of({model}, withBudgets(budgets, runtime))}, {});
    settle();
}

std::string WindowTest::writeChain(const std::string& name, int operators) const {
    return folder.write(name, poolChainBytes({.operators = operators}));
}

bool WindowTest::shows(const QString& name) const {
    return std::ranges::any_of(window->findChildren<QWidget*>(name), &QWidget::isVisible);
}

std::string WindowTest::textOf(const QString& name) const {
    QWidget& widget = find(name);
    if (const auto* pane = qobject_cast<QTextEdit*>(&widget)) {
        return pane->toPlainText().toStdString();
    }
    QString text = widget.property("text").toString() + widget.property("currentText").toString();
    for (const QLabel* label : widget.findChildren<QLabel*>()) {
        text += label->isVisible() ? label->text() + "\n" : "";
    }
    return text.toStdString();
}

void WindowTest::click(const QString& name) {
    auto& button = find<QAbstractButton>(name);
    QTest::mouseClick(&button, Qt::LeftButton, {}, {8, button.height() / 2});
    settle();
}

void WindowTest::clickSpot(const QString& view, const std::function<bool(const Spot&)>& wanted) {
    auto& canvas = find<CanvasView>(view);
    const std::vector<Spot> spots = canvas.spots();
    const Spot& spot = spots.at(std::ranges::find_if(spots, wanted) - spots.begin());
    QTest::mouseClick(&canvas, Qt::LeftButton, {}, spot.area.center().toPoint());
    settle();
}

void WindowTest::press(const QString& keys) {
    QWidget* focus = QApplication::focusWidget();
    QTest::keySequence(focus != nullptr ? focus : window.get(), QKeySequence(keys));
    settle();
}

void WindowTest::type(const QString& field, const QString& text) {
    QWidget& widget = find(field);
    widget.setFocus();
    QTest::keyClick(&widget, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClicks(&widget, text);
    QTest::keyClick(&widget, Qt::Key_Return);
    settle();
}

void WindowTest::pick(const QString& list, const QString& entry) {
    auto& box = find<QComboBox>(list);
    const int index = box.findText(entry);
    ASSERT_GE(index, 0) << entry.toStdString();
    box.setCurrentIndex(index);
    emit box.activated(index);
    settle();
}

void WindowTest::trigger(const QString& command) {
    const QList<QAction*> actions = window->findChildren<QAction*>();
    const auto found = std::ranges::find(
        actions, command, [](const QAction* action) { return action->text().remove('&'); });
    ASSERT_TRUE(found != actions.end() && (*found)->isEnabled()) << command.toStdString();
    (*found)->trigger();
    settle();
}

void WindowTest::mouseOnSlider(QEvent::Type type, Bytes budget) const {
    auto& slider = find<BudgetSlider>("slider");
    const QPointF place(slider.scale().xOf(budget),
                        workspace.document.snapshot()->compares() ? slider.height() / 2 : 10);
    QMouseEvent event(type, place, slider.mapToGlobal(place), Qt::LeftButton, Qt::LeftButton, {});
    QApplication::sendEvent(&slider, &event);
}

}  // namespace fitscope::ui::test
