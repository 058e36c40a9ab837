#include <QApplication>
#include <QKeyEvent>
#include <QTest>

#include <gmock/gmock.h>

#include "app/window/dialogs/export_dialog.hpp"
#include "tests/window/driver.hpp"

namespace fitscope::ui::test {
namespace {

using ::testing::HasSubstr;
using Keys = WindowTest;

TEST_F(Keys, ACommandWorksWhileAFieldHasTheFocus) {
    open(writeChain("chain.onnx", 2), {.fast = 4 * kKiB});
    press("Ctrl+B");
    // A field takes Ctrl+E only on some desktops, but this key on all.
    QKeyEvent wordLeft(QEvent::ShortcutOverride, Qt::Key_Left, Qt::ControlModifier);
    const auto fieldTakesIt = [&] {
        wordLeft.ignore();
        QApplication::sendEvent(&find("search"), &wordLeft);
        return wordLeft.isAccepted();
    };
    EXPECT_TRUE(fieldTakesIt());
    window->addAction("Another command", QKeySequence("Ctrl+Left"));
    EXPECT_FALSE(fieldTakesIt());

    press("Ctrl+E");
    EXPECT_NE(window->findChild<ExportDialog*>(), nullptr);
}

TEST_F(Keys, APanelsKeyAlsoMovesTheFocusThere) {
    open(writeChain("chain.onnx", 2), {.fast = 4 * kKiB}, "arena");
    press("Ctrl+B");
    press("Alt+5");
    QTest::keyClicks(QApplication::focusWidget(), "kept");
    EXPECT_EQ(workspace.notebook.notes(), "kept");
    press("Alt+3");
    QWidget* focus = QApplication::focusWidget();
    EXPECT_TRUE(focus == &find("remedies") || find("remedies").isAncestorOf(focus));
}

TEST_F(Keys, F5OpensARepairedModelAndTakesTheErrorAway) {
    const std::string whole = readBytes(writeChain("chain.onnx", 3));
    open(folder.write("chain.onnx", whole.substr(0, whole.size() / 2)));
    ASSERT_TRUE(shows("error"));
    folder.write("chain.onnx", whole);
    press("F5");
    EXPECT_FALSE(shows("error"));
    ASSERT_EQ(analysis().network().size(), 3);

    folder.write("chain.onnx", "damaged");
    press("F5");
    ASSERT_TRUE(shows("error"));
    std::ignore = writeChain("chain.onnx", 4);
    press("F5");
    EXPECT_FALSE(shows("error"));
    EXPECT_EQ(analysis().network().size(), 4);
}

TEST_F(Keys, AWarningNamesTheMenuEntryAndNotItsFlag) {
    open(sampleModel("unet320_int8"), {.fast = kMiB});
    trigger("Estimate as int8");
    press("Alt+2");
    EXPECT_THAT(textOf("model"), HasSubstr("so “Estimate as int8” changes nothing"));
}

}  // namespace
}  // namespace fitscope::ui::test
