#include <gmock/gmock.h>

#include "core/boards/boards.hpp"
#include "tests/support/analyses.hpp"
#include "tests/support/network_builder.hpp"
#include "tests/support/outcomes.hpp"
#include "tests/support/places.hpp"

namespace fitscope::test {
namespace {

using testing::HasSubstr;

Outcome assess(const Network& network, const Budgets& budgets = {}) {
    return outcomeOf("neural-art", network, budgets);
}

// 1,000 bytes in and 4,000 out, so L is 4,000, P 5,000 and H 10,000. Its weights take 3,600.
Network widening(DataType type = DataType::Int8) {
    NetworkBuilder net(type);
    return net.build({net.conv(net.input(10, 10, 10), 40)});
}

AnalysisPtr sampleOn(const std::string& sample, const std::string& board) {
    return analyzed(sampleAnalyzer(sample), {.target = targetOf(findBoard(board).value())});
}

TEST(NeuralArt, TheVerdictChangesAtLAndH) {
    const std::vector<std::pair<Budgets, Verdict>> cases = {
        {{3'999, 0}, Verdict::DoesNotFit},     {{4'000, 0}, Verdict::CannotTell},
        {{9'999, 0}, Verdict::CannotTell},     {{10'000, 0}, Verdict::FitsFast},
        {{1'000, 8'999}, Verdict::CannotTell}, {{1'000, 9'000}, Verdict::FitsWithSlow},
        {{3'000, 3'000}, Verdict::DoesNotFit},  // The output cannot be split between them.
        {{.fast = 1}, Verdict::FitsWithSlow}};
    for (const auto& [budgets, verdict] : cases) {
        const Outcome outcome = assess(widening(), budgets);
        EXPECT_EQ(outcome.verdict, verdict) << budgets.fast.value();
        EXPECT_EQ(outcome.failures.empty(), verdict != Verdict::DoesNotFit);
        EXPECT_EQ(outcome.memory.noPoolFloor, 10'000);
        EXPECT_FALSE(outcome.memory.fast || outcome.memory.slow || outcome.memory.floor);
    }
}

TEST(NeuralArt, AtRiskComesWithFiguresAndOdds) {
    const auto outlookAt = [](Bytes fast) {
        return findingsOf(assess(widening(), {fast, 0}), FindingKind::NeuralArtOutlook);
    };
    EXPECT_THAT(outlookAt(4'999), testing::AllOf(HasSubstr("unlikely"), HasSubstr("9.77 KiB")));
    EXPECT_THAT(outlookAt(5'000), testing::Not(HasSubstr("unlikely")));
}

TEST(NeuralArt, ATensorThatOnlyAPoolReadsMayNeverBeStored) {
    NetworkBuilder net;
    const TensorId x = net.conv(net.input(1, 64, 64), 16);
    const Outcome outcome = assess(net.build({net.maxPool(x, {.kernel = 2, .stride = 2})}));
    EXPECT_EQ(outcome.memory.bounds.value().peak, 80 * kKiB);
    EXPECT_EQ(outcome.memory.bounds.value().least, 16 * kKiB);
}

TEST(NeuralArt, ATallKernelKeepsPartialSums) {
    NetworkBuilder net;
    const Network stem =
        net.build({net.conv(net.input(3, 224, 224), 64, {.kernel = 7, .stride = 2})});
    EXPECT_EQ(assess(stem).memory.bounds.value().ample, (147 + 784 + (4 * 784)) * kKiB);
}

TEST(NeuralArt, WeightsThatFlashCannotHoldGoToRam) {
    const Outcome spills = assess(widening(), {20'000, 0, 3'000});
    EXPECT_EQ(spills.verdict, Verdict::FitsFast);
    EXPECT_EQ(spills.memory.bounds.value().least, 4'000 + 600);
    EXPECT_EQ(spills.memory.bounds.value().ample, 10'000 + (5'760 - 3'000));
    EXPECT_EQ(assess(widening(), {4'500, 0, 3'000}).failures.at(0).kind, FailureKind::Flash);
    EXPECT_EQ(assess(widening(), {.flash = 3'000}).failures.at(0).kind, FailureKind::Flash);
}

TEST(NeuralArt, ABufferNeedsPoolsThatTouch) {
    Board board{.runtime = "neural-art", .budgets = {12'000, 0}};
    for (int bank = 0; bank < 4; ++bank) {
        board.pools.push_back({"bank", 3'000, PoolKind::Fast, bank * 3'001});
    }
    const auto prepared = preparedFor("neural-art", widening());
    const Outcome apart = prepared->plan(targetOf(board));
    EXPECT_EQ(apart.failures.at(0).availableBytes, 3'000);
    EXPECT_EQ(apart.memory.noPoolFloor, 13'000);
    Target larger = targetOf(board);
    larger.budgets.fast = 13'000;
    EXPECT_EQ(prepared->plan(larger).verdict, Verdict::FitsFast);
    board.pools[1].address = 3'000;
    EXPECT_EQ(prepared->plan(targetOf(board)).verdict, Verdict::FitsFast);
}

TEST(NeuralArt, FloatOperatorsRunOnTheCpuAtFourBytesAnElement) {
    const Outcome half = assess(widening(DataType::Float16));
    EXPECT_EQ(half.memory.bounds.value().peak, 4 * 5'000);
    EXPECT_THAT(findingsOf(half, FindingKind::CpuFallback), HasSubstr("Conv"));
    EXPECT_EQ(findingsOf(assess(widening()), FindingKind::CpuFallback), "");
}

TEST(NeuralArt, AnOperatorOutsideTheTableIsNotPromisedTheCpu) {
    Network network = widening(DataType::Float32);
    network.operators[0].family = Family::Other;
    network.operators[0].type = "GRU";
    EXPECT_THAT(findingsOf(assess(network), FindingKind::UnlistedOperator), HasSubstr("GRU"));
    EXPECT_EQ(findingsOf(assess(network), FindingKind::CpuFallback), "");
}

TEST(NeuralArt, DynamicQuantizationIsRefused) {
    Network network = widening();
    network.operators[0].quantizing = Quantizing::Dynamic;
    EXPECT_EQ(assess(network).failures.at(0).kind, FailureKind::Unsupported);
}

TEST(NeuralArt, TheUNetCannotFitTheNucleoAndIsAtRiskOnTheKit) {
    EXPECT_EQ(sampleOn("unet320_int8", "nucleo-n657x0-q")->verdict, Verdict::DoesNotFit);
    const AnalysisPtr kit = sampleOn("unet320_int8", "stm32n6570-dk");
    EXPECT_EQ(kit->verdict, Verdict::CannotTell);
    EXPECT_EQ(kit->memory.bounds.value().least, 128 * 320 * 320);
    EXPECT_EQ(kit->memory.bounds.value().ample, 4 * 128 * 320 * 320);
    EXPECT_THAT(findingText(*kit, FindingKind::TooLargeForChip), HasSubstr("12.50 MiB"));
}

TEST(NeuralArt, StsOwnFigureForMobileNetLiesBetweenTheBounds) {
    const MemoryFigures memory = sampleOn("mobilenetv2_int8", "stm32n6570-dk")->memory;
    EXPECT_EQ(memory.bounds.value().least, 1176 * kKiB);  // ST's model zoo gives 2,058 KiB.
    EXPECT_EQ(memory.bounds.value().ample, 2940 * kKiB);
}

}  // namespace
}  // namespace fitscope::test
