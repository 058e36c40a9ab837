#include "core/runtimes/tflm/tflm.hpp"

#include <algorithm>

#include "core/base/sizes.hpp"
#include "core/check/checker.hpp"
#include "core/planner/packing/packing.hpp"
#include "core/runtimes/single_block.hpp"
#include "core/runtimes/tflm/greedy.hpp"
#include "core/runtimes/tflm/kernels.hpp"

namespace fitscope::tflm {
namespace {

// The planned part at the bottom, then the state and TFLM's own records.
Plan arenaPlan(const Network& network, const Demand& demand, Bytes planned) {
    Plan plan;
    plan.buffers = drawableBuffers(demand.requests);
    plan.fastBytes = planned;
    const auto stack = [&](const char* name, BufferKind kind, Bytes bytes) {
        if (bytes > 0) {
            plan.buffers.push_back({.name = name,
                                    .kind = kind,
                                    .bytes = bytes,
                                    .life = {0, network.size() - 1},
                                    .offset = plan.fastBytes});
            plan.fastBytes += bytes;
        }
    };
    stack("variables", BufferKind::State, demand.census.state);
    stack("TFLM's records (estimate)", BufferKind::Runtime,
          demand.census.persistentBytes() - demand.census.state);
    makeNamesUnique(plan.buffers);
    plan.stages = stagesFromBuffers(network, plan.buffers);
    for (Stage& stage : plan.stages) {  // An offline plan may overlap buffers on purpose.
        stage.fastBytes = std::min(stage.fastBytes, plan.fastBytes);
        stage.scratchBytes = std::min(stage.scratchBytes, stage.fastBytes);
        stage.heldBytes = std::min(stage.heldBytes, stage.fastBytes - stage.scratchBytes);
    }
    return plan;
}

Packing repack(const Demand& demand, const std::stop_token& stop) {
    std::vector<Block> blocks;
    blocks.reserve(demand.requests.size());
    for (const Request& request : demand.requests) {
        blocks.push_back({request.buffer.bytes, request.steps});
    }
    return pack(blocks, Effort::Normal, stop);
}

// A changed .tflite file keeps its real size, plus what the change adds to the estimate.
Bytes flashCorrection(const Model& model) {
    const Result<Network> filed =
        model.format == Format::TfLite ? fuse(model, {.asStored = true}) : badInput("no .tflite");
    return filed ? model.stamp.size - demandOfConversion(*filed).fileBytes : 0;
}

class TensorArena final : public Prepared {
public:
    TensorArena(const Subject& subject, const std::stop_token& stop)
        : gaps_(findKernelGaps(*subject.model, *subject.network)),
          fromFile_(subject.faithful && subject.model->format == Format::TfLite),
          flashCorrection_(flashCorrection(*subject.model)) {
        const Network& network = *subject.network;
        Demand demand =
            fromFile_ ? demandOfFile(*subject.model, network) : demandOfConversion(network);
        const Placement placement = placeGreedily(demand.requests);
        exact_ = fromFile_ && placement.exact;
        planned_ = placement.height;
        persistent_ = demand.census.persistentBytes();
        plan_ = arenaPlan(network, demand, planned_);
        if (std::ranges::none_of(demand.requests, [](const Request& request) {
                return request.fixedOffset.has_value();
            })) {
            repacked_ = repack(demand, stop);
        }
        const Model& model = *subject.model;
        const bool edited =
            model.reshaped || std::ranges::count(model.values, true, &Value::removed) > 0;
        const bool measured = fromFile_ && !edited;
        flash_ = {.weights = network.weightBytes(),
                  .plan = measured ? model.stamp.size : flashFor(network, plan_),
                  .estimate = !measured};
        addFindings(network);
    }

    [[nodiscard]] Outcome plan(const Target& target) const override {
        const Budgets budgets = target.usable();
        Outcome outcome = judgeSingleBlock(plan_, budgets);
        std::vector<OwnFigure>& own = outcome.memory.own;
        own = {{"planned_bytes", "Planned part", planned_, "by the runtime's own planner", exact_},
               {"persistent_bytes", "Persistent part", persistent_}};
        if (repacked_) {
            own.insert(own.begin(), packingBound(repacked_->lowerBound + persistent_));
            own.push_back({"repacked_bytes", "Repacked", std::min(repacked_->height, planned_),
                           "the planned part with fitscope's packing"});
        }
        outcome.flash = flash_;
        outcome.estimate = !exact_;
        outcome.findings.insert(outcome.findings.end(), findings_.begin(), findings_.end());
        outcome.warnings = gaps_.warnings;
        warnOfEstimates(outcome.warnings, budgets);
        refuseOperators(outcome, gaps_.missing);
        return outcome;
    }

    [[nodiscard]] Bytes flashFor(const Network& network, const Plan& /*plan*/) const override {
        return std::max(demandOfConversion(network).fileBytes + flashCorrection_,
                        network.weightBytes());
    }

    // An offline plan overlaps buffers on purpose, by rules of its own.
    [[nodiscard]] Status check(const Network& network, const Plan& plan,
                               const std::stop_token& /*stop*/) const override {
        return repacked_ ? checkPlacement(network, plan) : checkBounds(network, plan);
    }

private:
    // A 32-bit chip needs less than the formula, and some kernels keep more.
    [[nodiscard]] Range plausibleSizes() const {
        const Bytes doubt = exact_ ? 0 : planned_ / 4;
        return {planned_ - doubt + (persistent_ / 2),
                planned_ + doubt + persistent_ + (persistent_ / 4)};
    }

    void warnOfEstimates(std::vector<std::string>& warnings, const Budgets& budgets) const {
        if (!fromFile_) {
            warnings.emplace_back(
                "The tflm figures estimate a conversion to TFLite. Analyse the converted .tflite "
                "file for exact ones.");
        }
        const Range sizes = plausibleSizes();
        const Bytes block = std::max(budgets.fast.value_or(kUnlimited), budgets.slow.value_or(0));
        const auto decides = [&](Bytes budget) {
            return sizes.begin <= budget && budget < sizes.end;
        };
        if (decides(budgets.fast.value_or(kUnlimited)) || decides(block)) {
            warnings.push_back(fmt::format(
                "The verdict depends on an estimate: the arena may need anything from {} to {}. "
                "Check interpreter.arena_used_bytes() on the device.",
                formatSize(sizes.begin), formatSize(sizes.end)));
        }
    }

    void addFindings(const Network& network) {
        const Bytes start = aligned(planned_ + persistent_ + (persistent_ / 4), kKiB);
        findings_.push_back(
            {FindingKind::ArenaSize,
             fmt::format(
                 "Start with kTensorArenaSize = {} * 1024, aligned to 16 bytes. It covers {} "
                 "for tensors and scratch ({}), about {} for TFLM's records and state, and "
                 "a quarter of that estimate to spare. Then trim it to what "
                 "interpreter.arena_used_bytes() reports.",
                 start / kKiB, formatExactSize(planned_),
                 exact_ ? "as TFLM's planner places them" : "an estimate",
                 formatExactSize(persistent_))});
        if (!repacked_) {
            findings_.push_back({FindingKind::OfflinePlan,
                                 "The file carries an offline memory plan, whose offsets TFLM uses "
                                 "as they stand."});
        } else if (repacked_->height < planned_) {
            findings_.push_back(
                {FindingKind::PackingGap,
                 fmt::format("Better packing would save {}: the same tensors fit in {}, where "
                             "TFLM's greedy planner takes {}. An offline memory plan in the file "
                             "makes TFLM use other offsets.",
                             formatSize(planned_ - repacked_->height),
                             formatSize(repacked_->height), formatSize(planned_))});
        }
        const std::vector<OperatorGroup> tuned = groupOperators(network, [&](OpId index) {
            const Operator& op = network.operators[index];
            const bool hasTunedKernel =
                hasFilter(op.role) || isOneOf(op.family, {Family::AveragePool, Family::Softmax});
            return hasTunedKernel && !op.inputs.empty() && isInteger(network.inputOf(op).type)
                       ? op.type
                       : "";
        });
        if (!tuned.empty()) {
            findings_.push_back(
                {FindingKind::OptimisedKernels,
                 fmt::format(
                     "These figures are for the reference kernels. CMSIS-NN and ESP-NN take "
                     "more scratch memory, which can affect {}.",
                     listGroups(tuned))});
        }
    }

    KernelGaps gaps_;
    bool fromFile_;
    Bytes flashCorrection_;
    bool exact_ = false;
    Bytes planned_ = 0;
    Bytes persistent_ = 0;
    Plan plan_;
    std::optional<Packing> repacked_;  // Empty with an offline plan.
    FlashFigures flash_;
    std::vector<Finding> findings_;
};

}  // namespace
Runtime runtime() {
    return {.name = "tflm",
            .wording =
                {.title = "TensorFlow Lite Micro",
                 .summary = "Whole tensors in one arena, placed by TFLM's own greedy planner.",
                 .assumptions =
                     {"The reference kernels are used. CMSIS-NN and ESP-NN take more scratch.",
                      "TFLM's own records are estimated, by a formula fitted on a 64-bit host. A "
                      "32-bit chip needs less.",
                      "Flash is the whole .tflite file, without TFLM's code."},
                 .inFlash = "the .tflite file"},
            .certainty = Certainty::Estimate,
            .fusion =
                [](Format format) {
                    return format == Format::TfLite ? FusionRules{.asStored = true}
                                                    : FusionRules{.onlyReluAndBias = true,
                                                                  .splitBatchNorm = true,
                                                                  .keepFloatCopies = true};
                },
            .prepare = [](const Subject& subject,
                          const std::stop_token& stop) -> std::unique_ptr<Prepared> {
                return std::make_unique<TensorArena>(subject, stop);
            }};
}

}  // namespace fitscope::tflm
