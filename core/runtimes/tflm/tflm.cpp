#include "core/runtimes/tflm/tflm.hpp"

#include <algorithm>

#include "core/base/sizes.hpp"
#include "core/check/checker.hpp"
#include "core/check/offline_check.hpp"
#include "core/planner/arena_plan.hpp"
#include "core/planner/packing/packing.hpp"
#include "core/planner/packing/pieces.hpp"
#include "core/runtimes/compiled.hpp"
#include "core/runtimes/flash.hpp"
#include "core/runtimes/single_block.hpp"
#include "core/runtimes/tflm/charges.hpp"
#include "core/runtimes/tflm/greedy.hpp"
#include "core/runtimes/tflm/hand_off.hpp"
#include "core/runtimes/tflm/refusals.hpp"
#include "core/write/writer.hpp"

namespace fitscope::tflm {
namespace {

// The least arena with which AllocateTensors succeeds, by its parts.
struct ArenaSize {
    Bytes planned = 0;
    Phases phases;

    [[nodiscard]] Bytes running() const { return aligned(planned + phases.persistent); }
    [[nodiscard]] Bytes least() const {
        return aligned(std::max({running(), phases.planning, phases.preparing}));
    }
    // Real arenas were never further than this from the least.
    [[nodiscard]] Bytes tolerance() const { return std::max<Bytes>(256, least() / 100); }
    [[nodiscard]] Bytes suggested() const { return aligned(least() + tolerance(), kKiB); }
};

// At each operator, the bytes that live buffers cover. An offline plan overlaps some on purpose.
std::vector<Bytes> coveredBytes(const Network& network, const std::vector<Buffer>& buffers) {
    std::vector<Bytes> covered(network.size());
    std::vector<Bytes> ends(network.size());
    for (const int index :
         packing::indicesBy(countOf(buffers), [&](int at) { return buffers[at].offset; })) {
        const Buffer& buffer = buffers[index];
        for (const OpId op : buffer.life) {
            covered[op] +=
                Range{std::max(ends[op], buffer.offset), buffer.offset + buffer.bytes}.size();
            ends[op] = std::max(ends[op], buffer.offset + buffer.bytes);
        }
    }
    return covered;
}

// The planned part at the bottom, then the state and TFLM's own records.
Plan arenaPlan(const Network& network, const Demand& demand, const ArenaSize& size) {
    Plan plan;
    plan.buffers = drawableBuffers(demand.requests);
    plan.fastBytes = size.planned;
    const auto stackUpTo = [&](const char* name, BufferKind kind, Bytes end) {
        if (end > plan.fastBytes) {
            plan.buffers.push_back({.name = name,
                                    .kind = kind,
                                    .bytes = end - plan.fastBytes,
                                    .life = network.ops(),
                                    .offset = plan.fastBytes});
            plan.fastBytes = end;
        }
    };
    stackUpTo("variables", BufferKind::State, size.planned + demand.census.state);
    stackUpTo("TFLM's records", BufferKind::Runtime, size.running());
    stackUpTo("TFLM's records during start-up", BufferKind::Runtime, size.least());
    makeNamesUnique(plan.buffers);
    plan.stages = stagesFromBuffers(network, plan.buffers);
    const bool offline = std::ranges::any_of(
        demand.requests, [](const Request& request) { return request.fixedOffset.has_value(); });
    const std::vector<Bytes> covered =
        offline ? coveredBytes(network, plan.buffers) : std::vector<Bytes>();
    for (Stage& stage : plan.stages) {
        stage.limitTo(offline ? covered[stage.ops.first] : plan.fastBytes);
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
    return filed ? model.stamp.size - estimateFileBytes(*filed) : 0;
}

class TensorArena final : public Prepared {
public:
    TensorArena(const Subject& subject, const std::stop_token& stop)
        : refusals_(findRefusals(subject, tablesOf(subject.kernels))),
          fromFile_(subject.faithful && subject.model->format == Format::TfLite),
          flashCorrection_(flashCorrection(*subject.model)) {
        const Model& model = *subject.model;
        const Network& network = *subject.network;
        const KernelTables& kernels = tablesOf(subject.kernels);
        Demand demand = fromFile_ ? demandOfFile(model, network, kernels)
                                  : demandOfConversion(network, kernels);
        const Placement placement = placeGreedily(demand.requests);
        exact_ = fromFile_ && placement.exact;
        size_ = {placement.height, measurePhases(demand.census, kernels)};
        plan_ = arenaPlan(network, demand, size_);
        if (std::ranges::none_of(demand.requests, [](const Request& request) {
                return request.fixedOffset.has_value();
            })) {
            repacked_ = repack(demand, stop);
        }
        const bool measured = fromFile_ && !write::isEdited(model);
        flash_ = {.weights = network.weightBytes(),
                  .plan = measured ? model.stamp.size : flashFor(network, plan_),
                  .estimate = !measured};
        if (measured) {
            flash_.parts = partsOfFile(model, flash_.weights, model.stamp.size);
        }
        addFindings(subject.kernels);
        if (fromFile_ && refusals_.refused.empty()) {
            handOff_ = std::make_shared<const HandOff>(handOffOf(
                model, size_.suggested(), subject.kernels, demand.census.resourceVariables));
        }
        // An NPU's compiler plans by rules of its own.
        if (fromFile_ && !compiledFor(model)) {
            offlinePlan_ = checkOfflinePlan(model, Sharing::Portable);
        }
    }

    [[nodiscard]] Outcome plan(const Target& target) const override {
        const Budgets budgets = target.usable();
        Outcome outcome = judgeSingleBlock(plan_, budgets);
        outcome.memory.own = ownFigures();
        outcome.flash = flash_;
        outcome.estimate = !exact_;
        outcome.findings = findings_;
        outcome.warnings = refusals_.warnings;
        outcome.handOff = handOff_;
        if (!offlinePlan_) {
            outcome.warnings.push_back(fmt::format(
                "The file's offline memory plan is not safe: {}. TFLM would run it without an "
                "error, and may give wrong results.",
                offlinePlan_.error().cause));
        }
        warnOfEstimates(outcome.warnings, budgets);
        refuseOperators(outcome, refusals_.refused);
        return outcome;
    }

    [[nodiscard]] Bytes flashFor(const Network& network, const Plan& /*plan*/) const override {
        return std::max(estimateFileBytes(network) + flashCorrection_, network.weightBytes());
    }

    // An offline plan overlaps buffers on purpose, and is the file's to answer for.
    [[nodiscard]] Status check(const Network& network, const Plan& plan,
                               const std::stop_token& /*stop*/) const override {
        return repacked_ ? checkPlacement(network, plan) : checkBounds(network, plan);
    }

private:
    [[nodiscard]] std::vector<OwnFigure> ownFigures() const {
        const Bytes persistent = size_.phases.persistent;
        std::vector<OwnFigure> own = {
            {"planned_bytes", "Planned part", size_.planned,
             "for tensors and scratch, by the runtime's own planner", exact_},
            {"persistent_bytes", "Persistent part", persistent,
             "for the runtime's records and state"},
            {"suggested_arena_bytes", "Suggested arena", size_.suggested(), "for kTensorArenaSize",
             exact_}};
        if (repacked_) {
            own.insert(own.begin(), packingBound(repacked_->lowerBound + persistent));
            own.push_back({"repacked_bytes", "Repacked", std::min(repacked_->height, size_.planned),
                           "the planned part with fitscope's packing"});
        }
        return own;
    }

    void warnOfEstimates(std::vector<std::string>& warnings, const Budgets& budgets) const {
        if (!fromFile_) {
            warnings.emplace_back(
                "The tflm figures estimate a conversion to TFLite. Analyse the converted .tflite "
                "file for exact ones.");
        }
        const Bytes doubt = size_.tolerance() + (exact_ ? 0 : size_.least() / 4);
        const Range sizes = {size_.least() - doubt, size_.least() + doubt};
        const Bytes fast = budgets.fast.value_or(kUnlimited);
        const auto decides = [&](Bytes budget) {
            return sizes.begin <= budget && budget < sizes.end;
        };
        if (decides(fast) || decides(std::max(fast, budgets.slow.value_or(0)))) {
            warnings.push_back(fmt::format(
                "The verdict depends on an estimate: the arena may need anything from {} to {}. "
                "Check that AllocateTensors() succeeds on the device.",
                formatRoom(std::max<Bytes>(sizes.begin, 0)), formatNeed(sizes.end)));
        }
    }

    [[nodiscard]] std::string sizeAdvice() const {
        std::string text = fmt::format(
            "{} kTensorArenaSize = {} * 1024, aligned to 16 bytes. It covers {} for tensors and "
            "scratch ({}) and about {} for TFLM's records and state.",
            exact_ ? "Use" : "Start with", size_.suggested() / kKiB, formatExactSize(size_.planned),
            exact_ ? "as TFLM's planner places them" : "an estimate",
            formatExactSize(size_.phases.persistent));
        if (size_.least() > size_.running()) {
            text += fmt::format(
                " {} takes about {} more than running, which arena_used_bytes() does not report.",
                size_.phases.planning > size_.phases.preparing ? "Planning the arena"
                                                               : "Preparing the operators",
                formatNeed(size_.least() - size_.running()));
        }
        return text;
    }

    void addFindings(KernelSet kernels) {
        findings_.push_back({FindingKind::ArenaSize, sizeAdvice()});
        if (!repacked_) {
            findings_.push_back({FindingKind::OfflinePlan,
                                 "The file carries an offline memory plan, whose offsets TFLM uses "
                                 "as they stand."});
        } else if (repacked_->height < size_.planned) {
            findings_.push_back(
                {FindingKind::PackingGap,
                 fmt::format("Better packing would save {}: the same tensors fit in {}, where "
                             "TFLM's greedy planner takes {}. An offline memory plan in the file "
                             "makes TFLM use other offsets.",
                             formatRoom(size_.planned - repacked_->height),
                             formatNeed(repacked_->height), formatNeed(size_.planned))});
        }
        findings_.push_back({FindingKind::OptimisedKernels,
                             fmt::format("These figures are for the {} kernels, as of {}. Other "
                                         "kernels take more or less scratch memory.",
                                         nameOf(kernels), tablesOf(kernels).versions)});
    }

    Refusals refusals_;
    bool fromFile_;
    Bytes flashCorrection_;
    bool exact_ = false;
    ArenaSize size_;
    Plan plan_;
    std::optional<Packing> repacked_;  // Empty with an offline plan.
    FlashFigures flash_;
    std::shared_ptr<const HandOff> handOff_;
    Status offlinePlan_;
    std::vector<Finding> findings_;
};

}  // namespace

Runtime runtime() {
    return {.name = "tflm",
            .wording =
                {.title = "TensorFlow Lite Micro",
                 .summary = "Whole tensors in one arena, placed by TFLM's own greedy planner.",
                 .assumptions =
                     {"The chip has 32 bits, and the firmware is built with the kernels that are "
                      "named.",
                      "The arena also holds TFLM's own records. For a .tflite file it is within 1% "
                      "or 256 bytes of the least with which AllocateTensors() succeeds.",
                      "Flash is the whole .tflite file, without TFLM's code."},
                 .inFlash = "the .tflite file"},
            .certainty = Certainty::Estimate,
            .options = {option::kKernels},
            .usualFor = Format::TfLite,
            .fusion =
                [](Format format) {
                    return format == Format::TfLite ? FusionRules{.asStored = true}
                                                    : FusionRules{.onlyReluAndBias = true,
                                                                  .splitBatchNorm = true,
                                                                  .keepFloatCopies = true,
                                                                  .fileOrder = true};
                },
            .prepare = [](const Subject& subject,
                          const std::stop_token& stop) -> std::unique_ptr<Prepared> {
                return std::make_unique<TensorArena>(subject, stop);
            },
            .rewriteCosts = rewriteCosts};
}

}  // namespace fitscope::tflm
