#include <QAbstractItemModelTester>
#include <QComboBox>
#include <QLineEdit>
#include <QSvgRenderer>
#include <QTest>
#include <QTextDocument>

#include "app/figures/budget_scale.hpp"
#include "app/views/base/descriptions.hpp"
#include "app/views/base/table_view.hpp"
#include "tests/support/analyses.hpp"
#include "tests/support/report_inputs.hpp"
#include "tests/window/driver.hpp"

namespace fitscope::ui::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

using Views = WindowTest;

std::function<bool(const Spot&)> spotOf(Item item) {
    return [item](const Spot& spot) { return spot.item == item; };
}

QRectF areaOf(const CanvasView& view, Item item) {
    const std::vector<Spot>& spots = view.spots();
    return spots.at(std::ranges::find_if(spots, spotOf(item)) - spots.begin()).area;
}

TEST(BudgetScales, StepsAreRoundAndSixteenMakeAnOctave) {
    EXPECT_EQ(steppedBudget(256 * kKiB, 1), 272 * kKiB);
    EXPECT_EQ(steppedBudget(256 * kKiB, -1), 248 * kKiB);
    EXPECT_EQ(steppedBudget(256 * kKiB, 16), 512 * kKiB);
    EXPECT_EQ(steppedBudget(38'400, 1), 38 * kKiB);
    EXPECT_EQ(steppedBudget(1, -1), 1);
    const BudgetScale scale = {{kKiB, kMiB}, 0, 1000};
    EXPECT_EQ(scale.budgetAt(500), 32 * kKiB);
    EXPECT_EQ(snappedBudget(scale, {{33'333, {"floor"}}}, 500), 33'333);
    EXPECT_EQ(snappedBudget(scale, {{33'333, {"floor"}}}, 600), 64 * kKiB);
}

TEST_F(Views, FollowTheSliderDuringADragWhichIsOneStepOfUndo) {
    open(sampleModel("mobilenetv2_f32"), {.fast = kMiB});
    mouseOnSlider(QEvent::MouseButtonPress, 512 * kKiB);
    for (const Bytes budget : {256 * kKiB, 128 * kKiB, 16 * kKiB}) {
        mouseOnSlider(QEvent::MouseMove, budget);
        settle();
        EXPECT_EQ(budgets().fast, budget);
        EXPECT_THAT(textOf("verdict"), HasSubstr(formatSize(budget)));
        const auto stages = std::ranges::count(find<CanvasView>("graph").spots(), Item::Kind::Stage,
                                               [](const Spot& spot) { return spot.item.kind; });
        EXPECT_EQ(stages, countOf(analysis().plan.stages));
    }
    EXPECT_THAT(textOf("inspected"), StartsWith("✕ Stage"));
    mouseOnSlider(QEvent::MouseButtonRelease, 16 * kKiB);

    press("Ctrl+Z");
    EXPECT_EQ(budgets().fast, kMiB);
    EXPECT_FALSE(workspace.document.canUndo());
    press("Ctrl+Shift+Z");
    EXPECT_EQ(textOf("fast"), "16 KiB");
}

TEST_F(Views, TheSliderAnswersToKeysAndHomeIsTheFloor) {
    open(sampleModel("mobilenetv2_f32"), {.fast = 256 * kKiB});
    find("slider").setFocus();
    press("PgUp");
    EXPECT_EQ(budgets().fast, 512 * kKiB);
    press("Home");
    EXPECT_EQ(budgets().fast, analysis().thresholds.floor);
    EXPECT_EQ(analysis().fits(), true);
    press("Left");
    EXPECT_EQ(analysis().fits(), false);
}

TEST_F(Views, ABadSizeKeepsTheBudgetAndSaysWhy) {
    open(writeChain("chain.onnx", 2), {.fast = 4 * kKiB});
    type("fast", "1,024K");
    EXPECT_THAT(textOf("sizeProblem"), HasSubstr("ambiguous"));
    EXPECT_EQ(textOf("fast"), "4 KiB");
    type("fast", "0x4000");
    EXPECT_EQ(budgets().fast, 16 * kKiB);
    EXPECT_FALSE(shows("sizeProblem"));
    pick("slow", "none");
    EXPECT_EQ(budgets().slow, 0);
    pick("slow", "not checked");
    EXPECT_EQ(budgets().slow, std::nullopt);
}

TEST_F(Views, ShareOneAxisAndOneSelection) {
    open(sampleModel("unet320_int8"), {.fast = 256 * kKiB});
    const Item peak = Item::ofOperator(analysis().facts->peakOperator);
    const auto centreIn = [&](const QString& name) {
        return find(name).mapToGlobal(areaOf(find<CanvasView>(name), peak).center()).x();
    };
    EXPECT_NEAR(centreIn("graph"), centreIn("memory"), 1);

    clickSpot("graph", spotOf(Item::ofOperator(OpId(4))));
    EXPECT_THAT(textOf("inspected"), StartsWith("Operator 4 "));
    press("Right");
    press("Ctrl+3");
    pick("tableKind", "Operators");
    auto& table = find<TableView>("table");
    EXPECT_EQ(table.selectionModel()->selectedRows().value(0).row(), 5);
    table.selectRow(9);
    EXPECT_EQ(workspace.selection.selected(), Item::ofOperator(OpId(9)));

    press("Ctrl+2");
    const TensorId skip = analysis().facts->skips.front().tensor;
    clickSpot("lifetimes", [&](const Spot& spot) {
        return spot.item == Item::ofTensor(skip) && spot.area.width() > 200;
    });
    EXPECT_THAT(textOf("inspector"), AllOf(HasSubstr("6,553,600 bytes"), HasSubstr("Concat")));
}

TEST_F(Views, SearchZoomAndPanReachEveryOperatorOfALongModel) {
    open(writeChain("long.onnx", 2000), {.fast = 4 * kKiB}, "arena");
    const auto& graph = find<CanvasView>("graph");
    EXPECT_TRUE(std::ranges::any_of(
        graph.spots(), [](const Spot& spot) { return spot.group && spot.group->size() > 100; }));
    for (int step = 0; step < 12; ++step) {
        press("Ctrl++");
    }
    type("search", "POOL199");  // Enter moves on from 199 to 1990.
    EXPECT_EQ(textOf("hitCount"), "2 of 11");
    EXPECT_GT(areaOf(graph, Item::ofOperator(OpId(1990))).width(), 80);
    QTest::mouseClick(&find("minimap"), Qt::LeftButton, {}, {static_cast<int>(kGutter), 10});
    EXPECT_LT(workspace.viewport.span().begin, 0);
    press("Ctrl+0");
    EXPECT_EQ(workspace.viewport.span(), workspace.viewport.whole());
}

TEST_F(Views, TheTableSortsFiltersAndKeepsItsPromisesToQt) {
    open(sampleModel("unet320_int8"), {.fast = 8 * kKiB});
    press("Ctrl+3");
    auto& table = find<TableView>("table");
    const QAbstractItemModelTester tester(table.model(),
                                          QAbstractItemModelTester::FailureReportingMode::Fatal);
    click("brokenOnly");
    EXPECT_EQ(table.model()->rowCount(),
              std::ranges::count(analysis().plan.stages, false, &Stage::fits));
    click("brokenOnly");
    pick("tableKind", "Operators");
    type("filter", "concat");
    table.sortByColumn(0, Qt::DescendingOrder);
    EXPECT_EQ(table.model()->index(0, 0).data().toInt(), analysis().facts->peakOperator);
    EXPECT_EQ(std::ranges::count(table.csv(), '\n'), table.model()->rowCount() + 1);
    EXPECT_THAT(table.csv(), Not(HasSubstr("MaxPool")));

    pick("tableKind", "Trace");
    EXPECT_THAT(textOf("message"), HasSubstr("fit"));
    type("fast", "1M");
    EXPECT_GE(find<TableView>("trace").model()->rowCount(), countOf(analysis().plan.stages));
    pick("tableKind", "Against tigris");
    EXPECT_THAT(find<TableView>("tigris").csv(), HasSubstr("saves"));
}

TEST_F(Views, AClickInTheSweepSetsTheBudgetAndOneInTheSizeMapPreviews) {
    open(sampleModel("unet320_int8"), {.fast = 2 * kMiB, .slow = 0}, "arena");
    press("Ctrl+5");
    const auto fitting = [](const Spot& spot) { return spot.note.contains(": fits"); };
    clickSpot("size-map", fitting);
    EXPECT_THAT(textOf("whatIf"), HasSubstr("width"));
    EXPECT_EQ(analysis().verdict, Verdict::FitsFast);
    click("Compare");
    EXPECT_THAT(textOf("verdict"), StartsWith("✕"));
    EXPECT_THAT(textOf("verdictB"), AllOf(StartsWith("✓"), HasSubstr("what-if")));
    click("Back");
    EXPECT_FALSE(shows("verdictB"));

    press("Ctrl+4");
    clickSpot("sweep", fitting);
    EXPECT_GT(budgets().fast, 2 * kMiB);
    EXPECT_EQ(analysis().verdict, Verdict::FitsFast);
}

TEST_F(Views, ARowOfTheRuntimeOrBoardTableBecomesTheTarget) {
    open(writeChain("chain.onnx", 2), {.fast = 4 * kKiB});
    press("Ctrl+6");
    emit find<TableView>("runtimes").opened(1);
    settle();
    EXPECT_EQ(textOf("assumption"), "Assumes the arena runtime.");
    press("Ctrl+7");
    emit find<TableView>("boards").opened(0);
    settle();
    EXPECT_EQ(textOf("board"), "STM32N6570-DK");
}

TEST_F(Views, OptionsReachThePlanAndARuntimeDropsThoseItCannotTake) {
    open(sampleModel("mobilenetv2_int8"), {.fast = 256 * kKiB});
    trigger("Stream the input");
    trigger("Plan for least traffic");
    trigger("Compress weights with LZ4");
    EXPECT_EQ(analysis().settings.options,
              (PlanOptions{.objective = Objective::Traffic, .streamInput = true, .lz4 = true}));
    pick("runtime", "tflm");
    EXPECT_FALSE(shows("error"));
    EXPECT_FALSE(analysis().settings.options.lz4);
}

TEST_F(Views, AnInputShapeReanalysesAndOneThatCannotWorkIsTakenBack) {
    open(sampleModel("unet320_int8"), {.fast = kMiB});
    press("Ctrl+I");
    type("shape", "1x3x160x160");
    EXPECT_EQ(analysis().facts->unscheduledBytes, 25 * kMiB / 4);
    const Request good = workspace.document.request();
    type("shape", "1x3x100x100");  // Its skips no longer match.
    EXPECT_THAT(textOf("error"), HasSubstr("Concat"));
    EXPECT_EQ(workspace.document.request(), good);
    type("shape", "large");
    EXPECT_THAT(textOf("inputPrompt"), StartsWith("✕"));
}

TEST_F(Views, AHostileNameStaysText) {
    const std::string name(kHostileName);
    open(folder.write("<b>&chain.onnx", poolChainBytes({.operators = 2, .name = name})),
         {.fast = 4 * kKiB});
    press("Ctrl+P");
    EXPECT_THAT(textOf("inspector"),
                AllOf(HasSubstr("=1+1<script>alert(1)</script>a|b"), Not(HasSubstr("\x1b"))));
    QTextDocument tip;
    tip.setHtml(tooltip(summaryOf(analysis(), Item::ofOperator(OpId(0)))));
    EXPECT_THAT(tip.toPlainText().toStdString(), HasSubstr("<script>"));
    for (const QLabel* label : window->findChildren<QLabel*>()) {
        EXPECT_TRUE(!label->text().contains('<') || label->textFormat() == Qt::PlainText);
    }
    press("Ctrl+3");
    pick("tableKind", "Tensors");
    EXPECT_THAT(find<TableView>("table").csv(), HasSubstr("'=1+1"));

    press("Ctrl+2");
    ASSERT_TRUE(find<FigureView>("lifetimes").save(toQt(folder.path("map.svg"))));
    EXPECT_TRUE(QSvgRenderer(toQt(folder.path("map.svg"))).isValid());
    EXPECT_THAT(readBytes(folder.path("map.svg")), Not(HasSubstr("<script")));
}

TEST_F(Views, SaveAsPicturesWithRealText) {
    open(sampleModel("unet320_int8"), {.fast = 8 * kKiB});
    auto& memory = find<FigureView>("memory");
    ASSERT_TRUE(memory.save(toQt(folder.path("memory.png"))));
    ASSERT_TRUE(memory.save(toQt(folder.path("memory.svg"))));
    EXPECT_EQ(QImage(toQt(folder.path("memory.png"))).size(), memory.size() * 2);
    EXPECT_THAT(readBytes(folder.path("memory.svg")),
                AllOf(HasSubstr("budget 8.00 KiB"), HasSubstr("peak 25.00 MiB")));
    EXPECT_FALSE(memory.save(toQt(folder.path("absent/memory.png"))));
}

TEST_F(Views, FitASmallScreenNameEveryControlAndTurnDark) {
    click("float32 against int8");
    // 1920×1080 at scale 2, less a title bar.
    pick("runtime", "tflm");
    EXPECT_LE(window->minimumSizeHint().width(), 960);
    EXPECT_LE(window->minimumSizeHint().height(), 510);
    for (const QWidget* widget : window->findChildren<QWidget*>()) {
        if (widget->focusPolicy() == Qt::StrongFocus && !widget->objectName().isEmpty()) {
            EXPECT_FALSE((widget->accessibleName() + widget->property("text").toString()).isEmpty())
                << widget->objectName().toStdString();
        }
    }
    preferences.setAppearance(Appearance::Dark);
    settle();
    EXPECT_EQ(find("memory").grab().toImage().pixelColor(2, 100), darkTheme().ground);
    preferences.setAppearance(Appearance::Light);
}

TEST_F(Views, DrawEveryModelAtEveryLevelOfDetail) {
    for (const TruthCase& model : truthCases()) {
        SCOPED_TRACE(model.name);
        workspace.document.open(Request::of(
            {model.path()},
            {.target = {.budgets = {.fast = 32 * kKiB}}, .inputShapes = model.inputShapes}));
        settle();
        ASSERT_FALSE(shows("error"));
        workspace.viewport.zoom(4, 0);
        window->repaint();
        workspace.viewport.zoom(1e6, 0);
        workspace.selection.selectPeak();
        window->repaint();
        const QRectF node =
            areaOf(find<CanvasView>("graph"), Item::ofOperator(analysis().facts->peakOperator));
        EXPECT_TRUE(QRectF(find("graph").rect()).contains(node.center()));
    }
}

}  // namespace
}  // namespace fitscope::ui::test
