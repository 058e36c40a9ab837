#include "core/runtimes/own/own_plans.hpp"

#include "core/base/sizes.hpp"
#include "core/base/text.hpp"
#include "core/check/checker.hpp"
#include "core/planner/tiled_plan.hpp"
#include "core/runtimes/compiled.hpp"
#include "core/runtimes/flash.hpp"

namespace fitscope {

namespace {

Status requireReplayable(const Network& network, const Plan& plan) {
    constexpr std::int64_t kMostPixels = 50'000'000;
    if (plan.wholeTensors && plan.slowBytes > 0) {
        return badInput("the arena lies in the slow pool, where the kernels decide the traffic");
    }
    std::int64_t pixels = 0;
    for (const Tensor& tensor : network.tensors) {
        pixels += tensor.pixels();
    }
    if (pixels > kMostPixels) {
        return badInput("its tensors have {} pixels, over the limit of {} for a replay",
                        formatCount(pixels), formatCount(kMostPixels));
    }
    return {};
}

}  // namespace

OwnPlans::OwnPlans(Subject subject, const std::stop_token& stop)
    : subject_(std::move(subject)), compiled_(compiledFor(*subject_.model).has_value()) {
    if (!subject_.options.lz4) {
        return;
    }
    const Network& network = *subject_.network;
    std::vector<Bytes> blocks;
    bool readable = true;
    for (const OpId index : network.ops()) {
        const Bytes unpacked = weightBlockBytes(network, {index, index});
        if (aligned(unpacked) > reserve_) {
            reserve_ = aligned(unpacked);
            largestBlock_ = index;
        }
        if (readable && unpacked > 0) {
            const std::optional<Bytes> block =
                compressedBlockBytes(*subject_.model, network, {index, index}, stop);
            readable = block.has_value();
            blocks.push_back(block.value_or(0));
        }
    }
    if (readable) {
        compressed_ = compressedWeightBytes(blocks);
    }
}

Bytes OwnPlans::flashFor(const Network& network, const Plan& plan) const {
    return planTableBytes(network, plan.stages, subject_.model->path) + paddedWeightBytes(network);
}

void OwnPlans::addWeights(Outcome& outcome, const Budgets& budgets) const {
    outcome.realOffsets = !compiled_;  // The file's own plan then has the real ones.
    outcome.flash.weights = network().weightBytes();
    outcome.flash.plan = flashFor(network(), outcome.plan);
    if (!subject_.options.lz4) {
        return;
    }
    const Bytes tables = *outcome.flash.plan - paddedWeightBytes(network());
    outcome.memory.weightReserve = reserve_;
    outcome.flash.uncompressed = outcome.flash.plan;
    outcome.flash.plan = compressed_ ? std::optional(tables + *compressed_) : std::nullopt;
    if (budgets.fast && reserve_ >= *budgets.fast && outcome.verdict == Verdict::DoesNotFit) {
        outcome.failures = {{FailureKind::Weights,
                             outcome.plan.stageOf(largestBlock_),
                             reserve_,
                             budgets.fast,
                             "",
                             {largestBlock_}}};
    }
}

void OwnPlans::noteSharedConcats(const std::vector<OpId>& concats, Outcome& outcome) const {
    if (concats.empty()) {
        return;
    }
    outcome.findings.push_back(
        {FindingKind::ConcatShared,
         fmt::format(
             "The untiled arena makes the inputs of {} in place in the output, which needs the "
             "{} layout of the file. A runtime that copies them needs more.",
             counted(countOf(concats), "Concat"),
             network().format == Format::Onnx ? "channels-first" : "own"),
         concats});
}

Status OwnPlans::check(const Network& network, const Plan& plan,
                       const std::stop_token& stop) const {
    if (requireReplayable(network, plan)) {
        return checkPlan(network, plan, movesOf, stop).map([](const auto& /*traces*/) {});
    }
    return checkPlacement(network, plan)
        .and_then([&] { return checkReach(network); })
        .and_then([&] { return checkStageFigures(network, plan); });
}

Result<std::vector<StageTrace>> OwnPlans::trace(const Plan& plan, const Target& /*target*/,
                                                const std::stop_token& stop) const {
    return requireReplayable(network(), plan).map([&] {
        Result<std::vector<StageTrace>> traces = checkPlan(network(), plan, movesOf, stop);
        if (!traces) {
            throw std::logic_error("the plan failed its replay: " + traces.error().cause);
        }
        return *traces;
    });
}

}  // namespace fitscope
