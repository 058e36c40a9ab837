

#include <QLineEdit>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "app/window/samples.hpp"
#include "tests/support/places.hpp"
#include "tests/window/driver.hpp"

namespace fitscope::ui::test {
namespace {

using ::testing::HasSubstr;

class Firmware : public WindowTest {};

TEST_F(Firmware, TheSampleRunsAtOnceAndAgainAtANewBudget) {
    window->openSample(samples().back());
    settle();
    EXPECT_THAT(textOf("verdictNotes"), HasSubstr("can be run and compiled"));
    EXPECT_THAT(textOf("runResult"), ::testing::ContainsRegex("Value\n1\n7\n"));
    workspace.document.edit([](Settings& settings) { settings.target.budgets = {kKiB}; });
    settle();
    EXPECT_THAT(textOf("runResult"), HasSubstr("as planned"));
}

TEST_F(Firmware, ItIsExportedFromTheFileMenu) {
    open(projectFile("resources/samples/digits_int8.tflite"), {3 * kKiB, 0});
    trigger("Export for firmware…");
    find<QLineEdit>("firmwareFolder").setText(toQt(folder.path("out")));
    click("Export");
    settle();
    EXPECT_THAT(readBytes(folder.path("out/model.h")),
                HasSubstr(fmt::format("MODEL_FAST_BYTES {}\n", analysis().memory.fast.value())));
}

TEST_F(Firmware, TheDialogSaysWhatStandsInTheWay) {
    open(sampleModel("mobilenetv2_int8"), {kMiB});
    trigger("Export for firmware…");
    EXPECT_THAT(textOf("firmwareStatus"), HasSubstr("does not hold its weights"));
    EXPECT_FALSE(shows("Export"));
}

}  // namespace
}  // namespace fitscope::ui::test
