#include <QFile>
#include <QImage>
#include <QProcess>

#include <gmock/gmock.h>

#include "app/state/qt_text.hpp"
#include "tests/support/places.hpp"
#include "tests/support/report_inputs.hpp"

namespace fitscope::ui::test {
namespace {

using namespace fitscope::test;

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;

struct ProgramRun {
    int exitCode = 0;
    std::string output;
};

ProgramRun runWithoutDisplay(const std::vector<std::string>& arguments) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) {
        environment.remove(name);
    }
    QStringList words;
    std::ranges::transform(arguments, std::back_inserter(words), toQt);
    QProcess program;
    program.setProcessEnvironment(environment);
    program.setProcessChannelMode(QProcess::MergedChannels);
    program.start(FITSCOPE_PROGRAM, words);
    program.waitForFinished(-1);
    return {program.exitCode(), program.readAll().toStdString()};
}

TEST(WindowProgram, NeedsNoDisplayToHelpOrToExport) {
    const ScratchFolder folder;
    const std::string model = folder.write("chain.onnx", poolChainBytes({.operators = 3}));
    EXPECT_THAT(runWithoutDisplay({"--help"}).output, HasSubstr("--export"));
    EXPECT_EQ(
        runWithoutDisplay({model, "-m", "16", "--export", folder.path("window.png")}).exitCode, 0);
    EXPECT_EQ(QImage(toQt(folder.path("window.png"))).width(), 1440);
    EXPECT_EQ(runWithoutDisplay({model, "--export", folder.path("report.pdf")}).exitCode, 0);
    EXPECT_THAT(readBytes(folder.path("report.pdf")), StartsWith("%PDF"));
}

TEST(WindowProgram, ExitsWithTwoAndTheCause) {
    const ScratchFolder folder;
    const ProgramRun missing =
        runWithoutDisplay({folder.path("absent.onnx"), "--export", folder.path("window.png")});
    EXPECT_EQ(missing.exitCode, 2);
    EXPECT_THAT(missing.output, HasSubstr("absent.onnx"));
    EXPECT_FALSE(QFile::exists(toQt(folder.path("window.png"))));
    const ProgramRun blind = runWithoutDisplay({});
    EXPECT_EQ(blind.exitCode, 2);
    EXPECT_THAT(blind.output, AllOf(HasSubstr("no display"), HasSubstr("--export")));
}

}  // namespace
}  // namespace fitscope::ui::test
