#include "core/report/operator_topics.hpp"

#include <map>

#include <gmock/gmock.h>

#include "core/settings/changes.hpp"
#include "tests/support/analyses.hpp"

namespace fitscope::test {
namespace {

std::map<std::string, std::string> factsAt(const std::string& sample, int op) {
    std::map<std::string, std::string> facts;
    for (const std::vector<Cell>& row :
         operatorFacts(*analyzed(sampleAnalyzer(sample), {}), OpId(op)).rows) {
        facts[row[0].text] = row[1].text;
    }
    return facts;
}

TEST(OperatorFacts, AreThoseOfMobileNetsPaper) {
    auto stem = factsAt("mobilenetv2_f32", 0);
    EXPECT_EQ(stem["Kernel"], "3×3");
    EXPECT_EQ(stem["Stride"], "2×2");
    EXPECT_EQ(stem["Filter"], "32×3×3×3 float32");
    EXPECT_EQ(stem["Receptive field"], "3×3");
    EXPECT_FALSE(stem.contains("Quantized"));

    auto depthwise = factsAt("mobilenetv2_int8", 1);
    EXPECT_EQ(depthwise["Groups"], "32, depthwise");
    EXPECT_EQ(depthwise["Padding used"], "1 all round");
    EXPECT_EQ(depthwise["Receptive field"], "7×7");  // 3 + (3 - 1) × 2
    EXPECT_TRUE(depthwise.contains("Quantized"));
}

TEST(OperatorFacts, AClassifiersLastLayerSeesTheWholeInput) {
    const int last = analyzed(sampleAnalyzer("mobilenetv2_f32"), {})->network().size() - 1;
    EXPECT_EQ(factsAt("mobilenetv2_f32", last)["Receptive field"], "the whole input");
}

TEST(WindowWords, ReplaceOnlyOurOwnOptions) {
    EXPECT_EQ(inWindowWords("--width-ops needs --width. Execute in place (--xip), or --optimise"),
              "“Only in operators” needs “Channel multiplier”. Execute in place, or --optimise");
}

}  // namespace
}  // namespace fitscope::test
