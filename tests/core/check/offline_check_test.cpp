#include "core/check/offline_check.hpp"

#include <gmock/gmock.h>

#include "tests/support/analyses.hpp"
#include "tests/support/onnx_builder.hpp"
#include "tests/support/places.hpp"

namespace fitscope::test {
namespace {

Status checkPlanOf(const std::string& name, Sharing rules = Sharing::Portable) {
    return inferBytes(readBytes(projectFile("tests/data/rewrite/" + name + ".tflite")))
        .and_then([&](const Model& model) { return checkOfflinePlan(model, rules); });
}

TEST(OfflineCheck, PassesAPlanThatRanRightInTflmByItsOwnRulesOnly) {
    EXPECT_TRUE(checkPlanOf("borders_int8.portable"));
    EXPECT_FALSE(checkPlanOf("borders_int8.portable", Sharing::Strict));
}

// TFLM runs all but the last without an error, and gives wrong outputs.
TEST(OfflineCheck, RefutesEachPlanWithOneWrongWord) {
    for (const auto& [name, cause] :
         {std::pair{"conv_in_place",
                    "operator 7 (CONV_2D) writes tensor 20 over its input, tensor 17"},
          {"concat_piece_shifted", "operator 36 (CONCATENATION) reads tensor 31 after tensor 41"},
          {"kept_rows_overwritten", "operator 15 (CONCATENATION) reads tensor 22 after tensor 33"},
          {"pad_too_close", "operator 6 (PAD) writes tensor 17 over its input, tensor 7"},
          {"unaligned", "tensor 90 lies at 4"},
          {"wrong_count", "one offset for each of its 99 tensors"}}) {
        const Status status = checkPlanOf(name);
        ASSERT_FALSE(status) << name;
        EXPECT_THAT(status.error().cause, ::testing::HasSubstr(cause));
    }
}

TEST(OfflineCheck, AnAnalysisWarnsOfSuchAPlan) {
    const auto unsafe = ::testing::Contains(::testing::HasSubstr("plan is not safe"));
    const Settings tflm = withBudgets({}, "tflm");
    EXPECT_THAT(analyzedFile("rewrite/conv_in_place.tflite", tflm)->warnings, unsafe);
    EXPECT_THAT(analyzedFile("rewrite/borders_int8.portable.tflite", tflm)->warnings,
                ::testing::Not(unsafe));
}

}  // namespace
}  // namespace fitscope::test
