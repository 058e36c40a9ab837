
#include <QTabWidget>

#include <gmock/gmock.h>

#include "app/export/export.hpp"
#include "tests/support/analyses.hpp"
#include "tests/support/toy_runtime.hpp"
#include "tests/window/driver.hpp"

namespace fitscope::ui::test {
namespace {

using ::testing::HasSubstr;

class Variants : public WindowTest {
protected:
    [[nodiscard]] std::string reportText() const {
        const SnapshotPtr& snapshot = workspace.document.snapshot();
        const Dossier dossier =
            gatherDossier(snapshot->analyzers, snapshot->request, "", "").value();
        EXPECT_TRUE(exportReport(dossier, folder.path("report.md")));
        return readBytes(folder.path("report.md"));
    }
};

TEST_F(Variants, ARemedyThatChangesTheTargetIsSavedAndReportedAsAComparison) {
    open(writeChain("chain.onnx", 3), {4 * kKiB, 0}, "tflm");
    workspace.document.startPreview(withBudgets({16 * kKiB, 0}, "arena"));
    workspace.document.compareWhatIf();
    settle();
    EXPECT_THAT(textOf("variantTitleB"), HasSubstr("B: arena, 16.00 KiB fast"));
    EXPECT_THAT(reportText(), ::testing::AllOf(HasSubstr("Assumes the tflm runtime"),
                                               HasSubstr("Assumes the arena runtime"),
                                               HasSubstr("--base runtime=tflm")));
    const std::string path = folder.path("p.fitscope");
    ASSERT_TRUE(writeProject(path, {workspace.document.request()}));
    EXPECT_EQ(readProject(path).value().request, workspace.document.request());
}

TEST_F(Variants, TheSelectionFollowsItsNodeIntoAnotherNetwork) {
    open(projectFile("tests/data/tflite/dscnn_float_io.tflite"), {kMiB}, "tflm");
    workspace.selection.select(Item::ofOperator(OpId(3)));
    const std::string name = analysis().network().operators[3].name;
    workspace.document.edit([](Settings& settings) { settings.whatIf.int8Io = true; });
    settle();
    EXPECT_EQ(workspace.selection.selected(), Item::ofOperator(OpId(2)));
    EXPECT_EQ(analysis().network().operators[2].name, name);
}

TEST_F(Variants, TheKernelsFollowTheBoardAndCanBePicked) {
    open(projectFile("tests/data/tflite/plain_cnn96_int8.tflite"), {kMiB});
    EXPECT_FALSE(shows("kernels"));
    EXPECT_THAT(textOf("verdictNotes"), HasSubstr("Under stock TensorFlow Lite Micro"));
    pick("board", "ESP32-S3-DevKitC-1 (N8R8)");
    EXPECT_EQ(analysis().verdict, Verdict::FitsWithSlow);
    EXPECT_THAT(textOf("assumption"), HasSubstr("esp-s3 kernels"));
    pick("kernels", "reference");
    EXPECT_EQ(analysis().verdict, Verdict::FitsFast);
}

// It must be listed before the window is made.
struct WithHoard {
    ExtraRuntime hoard{hoardRuntime()};
};

class ASixthRuntime : public WithHoard, public Variants {};

TEST_F(ASixthRuntime, ReachesEveryView) {
    open(writeChain("chain.onnx", 3), {15 * kKiB, 0});
    pick("runtime", "hoard");
    EXPECT_THAT(textOf("verdict"), HasSubstr("≈ 16.00 KiB"));
    for (QTabWidget* tabs : window->findChildren<QTabWidget*>()) {
        for (int tab = 0; tab < tabs->count(); ++tab) {
            tabs->setCurrentIndex(tab);
            settle();
            EXPECT_FALSE(shows("error")) << tabs->tabText(tab).toStdString();
            if (shows("model")) {
                EXPECT_THAT(textOf("model"), HasSubstr("Hoarded"));
            }
        }
    }
    EXPECT_THAT(reportText(), HasSubstr("Assumptions for The hoarder"));
}

}  // namespace
}  // namespace fitscope::ui::test
