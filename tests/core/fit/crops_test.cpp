#include <gmock/gmock.h>

#include "tests/support/analyses.hpp"
#include "tests/support/onnx_layers.hpp"

namespace fitscope::test {
namespace {

Crops cropsOfConvolutions(int layers, std::int64_t crop) {
    OnnxLayers net;
    OnnxLayers::Map x = net.input(1, 40);
    for (int layer = 0; layer < layers; ++layer) {
        x = net.conv(x, 2);
    }
    Settings settings;
    settings.whatIf.crop = {crop, crop};
    return analyzed(*net.finish({x}), settings)->facts->crops.value();
}

// Two crops of 24 begin at 0 and 16, and meet at 20: each has 4 rows beyond the seam.
TEST(Crops, ResultsChangeWhereTheReceptiveFieldLeavesTheCrop) {
    const Crops shallow = cropsOfConvolutions(4, 24);
    EXPECT_EQ(shallow.origins[kColumns], Shape({0, 16}));
    EXPECT_EQ(shallow.receptiveField, GridSize({9, 9}));
    EXPECT_EQ(shallow.changedShare, 0);
    EXPECT_THAT(shallow.effect(), ::testing::HasSubstr("no result changes"));

    const Crops deep = cropsOfConvolutions(6, 24);
    EXPECT_EQ(deep.receptiveField, GridSize({13, 13}));
    EXPECT_NEAR(deep.changedShare.value(), 1 - (0.9 * 0.9), 1e-9);
}

}  // namespace
}  // namespace fitscope::test
