#include "app/window/run.hpp"

#include <QApplication>
#include <QBuffer>
#include <QScreen>
#include <QTemporaryDir>
#include <iostream>

#include "app/export/export.hpp"
#include "app/state/answer.hpp"
#include "app/state/qt_text.hpp"
#include "app/window/main_window.hpp"

namespace fitscope::ui {
namespace {

constexpr int kBadUsage = 2;
constexpr QSize kPictureSize(1440, 860);

Project projectOf(const WindowOptions& options) {
    return {options.request, options.projectHashes, options.notes, options.log, options.inputs};
}

// The same on every machine: it neither reads nor changes the user's preferences.
Status exportPicture(const WindowOptions& options) {
    const QTemporaryDir scratch;
    Preferences preferences(scratch.filePath("preferences.ini"));
    Workspace workspace;
    MainWindow window(workspace, preferences);
    Status outcome;
    QObject::connect(&workspace.tasks, &TaskList::failed, &window,
                     [&](const Error& error) { outcome = Refusal(error); });
    window.setAttribute(Qt::WA_DontShowOnScreen);
    window.resize(kPictureSize);
    window.show();
    window.start(projectOf(options), toQt(options.projectPath));
    while (!workspace.tasks.idle()) {
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
    if (outcome && workspace.errors.problem()) {
        outcome = Refusal(workspace.errors.problem().value());
    }
    if (outcome && !options.request.models().empty() && !workspace.document.snapshot()) {
        outcome = answer({options.request}, nullptr).map([](const SnapshotPtr& /*snapshot*/) {});
    }
    return outcome.and_then([&] {
        QApplication::processEvents();
        QBuffer picture;
        window.grab().save(&picture, "PNG");
        return writeFileAtomically(options.exportPath, picture.data().toStdString());
    });
}

int fail(const Error& error) {
    std::cerr << "fitscope: " << escapeControls(error.message()) << '\n';
    return kBadUsage;
}

// Without a display Qt warns of things that only a desktop has.
void printUnlessAboutTheDesktop(QtMsgType /*type*/, const QMessageLogContext& /*context*/,
                                const QString& message) {
    if (!message.contains("XDG_RUNTIME_DIR") && !message.contains("This plugin does not support")) {
        std::cerr << message.toStdString() << '\n';
    }
}

bool hasDisplay() {
#ifdef Q_OS_LINUX
    return std::ranges::any_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                               [](const char* name) { return !qEnvironmentVariableIsEmpty(name); });
#else
    return true;
#endif
}

int runWith(const WindowOptions& options, char** argv) {
    const bool exporting = !options.exportPath.empty();
    if (exporting) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
        qunsetenv("QT_QPA_PLATFORMTHEME");
        qInstallMessageHandler(printUnlessAboutTheDesktop);
    } else if (!hasDisplay()) {
        return fail({.cause = "there is no display to open the window on",
                     .hint = "Use --export FILE, or fitscope-cli."});
    }
    int nameOnly = 1;  // Qt would take some of our options for its own.
    const QApplication application(nameOnly, argv);
    setUpApplication();
    if (exporting) {
        const Status written = exportWithoutDisplay(options);
        return written ? 0 : fail(written.error());
    }
    Preferences preferences;
    applyAppearance(preferences.appearance());
    Workspace workspace;
    MainWindow window(workspace, preferences);
    if (const QSize room = window.screen()->availableSize();
        window.width() >= room.width() || window.height() >= room.height()) {
        window.setWindowState(Qt::WindowMaximized);
    }
    window.setReportOptions(options.report);
    window.show();
    window.start(projectOf(options), toQt(options.projectPath),
                 options.leavesRuntimeOpen ? RuntimeChoice::Free : RuntimeChoice::Given);
    return QApplication::exec();
}

}  // namespace

Status exportWithoutDisplay(const WindowOptions& options) {
    if (extensionOf(options.exportPath) == ".png") {
        return exportPicture(options);
    }
    return answer({options.request}, nullptr)
        .and_then([&](const SnapshotPtr& snapshot) {
            ReportWishes wishes{options.report, options.inputs};
            wishes.options.date = wishes.options.date.empty() ? today() : wishes.options.date;
            return gatherDossier(snapshot->analyzers, options.request, options.notes, options.log,
                                 {}, wishes);
        })
        .and_then([&](const Dossier& dossier) {
            return exportReport(dossier, options.exportPath,
                                options.letterPaper ? Paper::Letter : Paper::A4);
        });
}

int runWindow(int argc, char** argv) {
    try {
        const Result<WindowOptions> options = parseWindowOptions({argv + 1, argv + argc});
        if (!options) {
            return fail(options.error());
        }
        if (!options->message.empty()) {
            std::cout << options->message << (options->message.ends_with('\n') ? "" : "\n");
            return 0;
        }
        return runWith(*options, argv);
    } catch (const std::exception& fault) {
        return fail(internalError(fault.what()));
    }
}

}  // namespace fitscope::ui
