#include <QApplication>
#include <QDir>
#include <QFileInfo>
#include <QProcess>
#include <QScopeGuard>
#include <QTest>
#include <clocale>
#include <random>

#include "app/views/controls/target_pickers.hpp"
#include "app/window/dialogs/export_dialog.hpp"
#include "core/boards/boards.hpp"
#include "tests/window/driver.hpp"

namespace fitscope::ui::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

using HardDriving = WindowTest;

TEST_F(HardDriving, DraggingWhileRemediesComputeEndsOnTheLastBudget) {
    open(sampleModel("unet320_int8"), {.fast = 8 * kKiB, .slow = 32 * kMiB});
    window->page().showSide(AnalysisPage::Side::Remedies);
    window->page().lowerTabs().setCurrentIndex(4);
    waitFor([&] { return workspace.tasks.noticeable() != nullptr || workspace.tasks.idle(); });
    mouseOnSlider(QEvent::MouseButtonPress, 8 * kKiB);
    for (Bytes budget = 16 * kKiB; budget <= 32 * kMiB; budget *= 2) {
        mouseOnSlider(QEvent::MouseMove, budget);
        QApplication::processEvents();
    }
    mouseOnSlider(QEvent::MouseButtonRelease, 32 * kMiB);
    window->page().lowerTabs().setCurrentIndex(0);
    settle();
    EXPECT_EQ(budgets().fast, 32 * kMiB);
    EXPECT_THAT(textOf("remedies"), HasSubstr("fits as it is"));
}

TEST_F(HardDriving, ClosingDuringAnExportStopsIt) {
    open(sampleModel("unet320_int8"), {.fast = 8 * kKiB});
    window->exportReport();
    EXPECT_FALSE(workspace.tasks.idle());
    window.reset();
    EXPECT_TRUE(workspace.tasks.idle());
    settle();
}

// Its charts are drawn by the UI thread, which is busy closing the window.
TEST_F(HardDriving, ClosingWhileAReportIsWrittenLeavesNoFileAndDoesNotHang) {
    open(writeChain("chain.onnx", 3), {.fast = 4 * kKiB}, "arena");
    press("Ctrl+E");
    window->findChild<ExportDialog*>()->saveAs(toQt(folder.path("late.pdf")));
    window.reset();
    settle();
    EXPECT_FALSE(QFileInfo::exists(toQt(folder.path("late.pdf"))));
}

// The C library's locale is built on the spot where its sources are installed; Qt has its own.
TEST_F(HardDriving, TurkishAndGermanLocalesAndOddPathsChangeNothing) {
    const auto restore = qScopeGuard([] {
        QLocale::setDefault(QLocale::c());
        std::setlocale(LC_ALL, "C");
        qunsetenv("LOCPATH");
    });
    qputenv("LOCPATH", toQt(folder.path()).toUtf8());
    for (const std::string locale : {"tr_TR", "de_DE"}) {
        QProcess::execute(
            "localedef", {"--quiet", "-i", toQt(locale), "-f", "UTF-8", toQt(folder.path(locale))});
        std::setlocale(LC_ALL, locale.c_str());
        QLocale::setDefault(QLocale(toQt(locale)));
        QDir().mkpath(toQt(folder.path("İş yükü ß 模型")));
        open(writeChain("İş yükü ß 模型/ağ " + locale + ".onnx", 3));
        type("fast", "12.5 KIB");
        EXPECT_EQ(budgets().fast, 12'800);
        EXPECT_THAT(textOf("verdict"), HasSubstr("12.50 KiB"));
        EXPECT_THAT(textOf("summary"), StartsWith("ağ "));
        const std::string picture = folder.path("İş yükü ß 模型/çizim.svg");
        ASSERT_TRUE(find<FigureView>("memory").save(toQt(picture)));
        EXPECT_THAT(readBytes(picture), HasSubstr("budget 12.50 KiB"));
    }
}

// Nothing waits for anything, so results land in the middle of other work.
TEST_F(HardDriving, AnyOrderOfCommandsEndsWithViewsThatMatchTheControls) {
    const std::vector<std::string> models = {writeChain("one.onnx", 1), writeChain("many.onnx", 40),
                                             sampleModel("unet320_int8")};
    Document& document = workspace.document;
    QObject::connect(&workspace.tasks, &TaskList::failed, window.get(), [](const Error& error) {
        EXPECT_THAT(error.cause, Not(HasSubstr("internal")));
    });
    std::mt19937 random(11);
    const auto below = [&](int count) { return static_cast<int>(random() % count); };
    const auto pokeAView = [&] {
        QList<FigureView*> views = window->findChildren<FigureView*>();
        views.removeIf([](const FigureView* view) { return !view->isVisible(); });
        FigureView* view = views[below(countOf(views))];
        QTest::mouseClick(view, Qt::LeftButton, {}, {below(view->width()), below(view->height())});
        QTest::keyClick(view, static_cast<Qt::Key>(Qt::Key_Left + below(4)));
    };
    const auto previewAWidth = [&] {
        Settings settings = document.request().settings();
        settings.whatIf.width = 0.25 * (1 + below(4));
        document.startPreview(settings);
    };
    const std::vector<std::function<void()>> commands = {
        pokeAView,
        pokeAView,
        pokeAView,
        previewAWidth,
        [&] { window->openPaths({toQt(models[below(3)])}); },
        [&] { document.compareWithFile(models[below(3)]); },
        [&] {
            document.edit([&](Settings& settings) {
                settings.target.budgets.fast = (Bytes{1} << below(26)) - 1;
            });
        },
        [&] { useRuntime(document, runtimeNames()[below(5)]); },
        [&] { useBoard(document, builtInBoards()[below(5)]); },
        [&] { below(2) == 0 ? document.undo() : document.redo(); },
        [&] { below(2) == 0 ? document.back() : document.stopComparing(); },
        [&] {
            document.canCompareWhatIf() ? document.compareWhatIf() : document.showVariant(below(2));
        },
        [&] { below(2) == 0 ? document.reload() : window->escape(); },
        [&] { workspace.viewport.zoom(std::exp2(below(7) - 3), below(40)); },
        [&] { workspace.selection.search(QString::number(below(9))); },
        [&] { window->page().lowerTabs().setCurrentIndex(below(7)); },
        [&] { window->page().sideTabs().setCurrentIndex(below(5)); },
    };
    open(models[0]);
    for (int step = 0; step < 800; ++step) {
        commands[below(countOf(commands))]();
        QApplication::processEvents();
        if (step % 80 == 0) {
            settle();
            ASSERT_EQ(document.snapshot()->request, document.request()) << "at step " << step;
        }
    }
}

}  // namespace
}  // namespace fitscope::ui::test
