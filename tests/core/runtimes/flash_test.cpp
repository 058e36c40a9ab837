#include "core/runtimes/flash.hpp"

#include <random>

#include <gtest/gtest.h>

#include "tests/support/network_builder.hpp"
#include "tests/support/places.hpp"

namespace fitscope::test {
namespace {

// Two float convolutions, with 36 and 2,304 bytes of weights.
Network twoFilters() {
    NetworkBuilder net(DataType::Float32);
    return net.build({net.conv(net.conv(net.input(1, 8, 8), 1), 64)});
}

TEST(Flash, EachTableIsRoundedUp) {
    // Header 120, tensors 48, shapes 48, operators 76, weights 24, a stage 28, indices 20, and the
    // names "m", "x0" and "Conv_1_out" 16.
    EXPECT_EQ(planTableBytes(twoFilters(), {{.ops = {0, 1}}}, "folder/m.onnx"),
              128 + 48 + 48 + 80 + 32 + 32 + 32 + 16);
}

TEST(Flash, WeightsStartOnSixteenBytesAndSharedOnesCountOnce) {
    Network network = twoFilters();
    EXPECT_EQ(paddedWeightBytes(network), 48 + 2304);
    network.operators[1].weights.push_back(WeightId{0});
    EXPECT_EQ(weightBlockBytes(network, {0, 1}), 48 + 2304);
    EXPECT_EQ(weightBlockBytes(network, {0, 0}), 36);
}

TEST(Flash, Lz4WorksOnTheRealBytes) {
    const ScratchFolder folder;
    std::mt19937 random(1);
    std::string noise(2304, '\0');
    std::ranges::generate(noise, [&] { return static_cast<char>(random()); });
    Network network = twoFilters();
    Model model;
    network.weights[WeightId{1}].value = model.add({});
    const auto packed = [&](const std::string& file) {
        model.values[0].payload = {file, stampOf(file), 0, 2304, DataType::Int8, 2304};
        return compressedBlockBytes(model, network, {1, 1});
    };
    EXPECT_LT(packed(folder.write("zeros", std::string(2304, '\0'))).value(), 40);
    EXPECT_GT(packed(folder.write("noise", noise)).value(), 2304);
    EXPECT_EQ(packed(folder.write("short", "abc")), std::nullopt);
    EXPECT_EQ(packed(folder.path("absent")), std::nullopt);
    EXPECT_EQ(WeightCompressor(model, network).bytesOf({{0, 0}, {1, 1}}), std::nullopt);
    EXPECT_EQ(compressedWeightBytes({100, 0, 16}), 4 + 120 + 36);
}

}  // namespace
}  // namespace fitscope::test
