#include "core/analysis/timing.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/text.hpp"
#include "core/runtimes/compiled.hpp"

namespace fitscope {
namespace {

struct CycleCosts {
    double perMac = 1;
    double perOutput = 0;

    [[nodiscard]] double cyclesOf(const MeasuredTime& work) const {
        return (perMac * static_cast<double>(work.macs)) +
               (perOutput * static_cast<double>(work.outputs));
    }
};

struct TimedCore {
    std::string_view name;
    std::string_view title;
    CycleCosts cmsis;
    CycleCosts vendors;
};

constexpr auto kTimedCores = std::to_array<TimedCore>({
    {"cortex-m4", "Cortex-M4", {3.27, 48.9}, {1.83, 39.0}},
    {"cortex-m33", "Cortex-M33", {3.24, 25.7}, {1.59, 23.6}},
    {"cortex-m7", "Cortex-M7", {2.17, 11.4}, {0.98, 20.9}},
});

const TimedCore* timedCoreOf(const Board& board) {
    const auto* core = std::ranges::find(kTimedCores, board.core, &TimedCore::name);
    return core == kTimedCores.end() ? nullptr : core;
}

bool usesCmsis(const Analysis& analysis) {
    return analysis.runtime().honours(option::kKernels) &&
           analysis.settings.target.kernels == KernelSet::CmsisDsp;
}

MeasuredTime workOf(const Analysis& analysis) {
    const Network& network = analysis.network();
    const Target& target = analysis.settings.target;
    std::string kernels = analysis.buildable ? "portable" : target.runtime;
    kernels = analysis.runtime().honours(option::kKernels) ? std::string(nameOf(target.kernels))
                                                           : kernels;
    MeasuredTime work{.macs = cappedAdd(network.macs(), analysis.plan.extraMacs()),
                      .kernels = fmt::format("{} {}", kernels, nameOf(analysis.facts->type))};
    for (const Operator& op : network.operators) {
        work.outputs = cappedAdd(work.outputs, hasFilter(op.role) && !op.outputs.empty()
                                                   ? network.outputOf(op).elements()
                                                   : 0);
    }
    return work;
}

// Empty for a model like those that were measured.
std::string whyModelIsUnlike(const Analysis& analysis) {
    const Network& network = analysis.network();
    const bool floatLayers = std::ranges::any_of(analysis.facts->floatOperators, [&](OpId op) {
        return hasFilter(network.operators[op].role);
    });
    if (floatLayers || !isOneOf(analysis.facts->type, {DataType::Int8, DataType::UInt8})) {
        return "published times cover only models that compute in int8";
    }
    std::int64_t layerMacs = 0;
    bool convolves = false;
    for (const Operator& op : network.operators) {
        if (op.role == Role::ConvTranspose || op.role == Role::Resize) {
            return "published times cover no model that upsamples";
        }
        layerMacs += hasFilter(op.role) && !op.weights.empty() ? op.macs : 0;
        convolves = convolves || op.role == Role::Conv;
    }
    constexpr double kLeastInLayers = 0.9;
    return convolves && ratioOf(layerMacs, network.macs()) >= kLeastInLayers
               ? ""
               : "published times cover only convolutional networks";
}

std::string whyNothingIsPublished(const Analysis& analysis, const Board& board) {
    if (analysis.runtime().npu || compiledFor(analysis.model())) {
        return "published times are too few for an NPU";
    }
    if (board.core.empty() || !board.clockMhz) {
        return "the board states no core and clock";
    }
    if (timedCoreOf(board) == nullptr) {
        return "published times suffice only for the Cortex-M4, M7 and M33";
    }
    if (!usesCmsis(analysis)) {
        return "published times are for the cmsis-dsp kernels, and not for these";
    }
    if (analysis.memory.slow > 0) {
        return "published times do not price external RAM";
    }
    return whyModelIsUnlike(analysis);
}

std::string millisecondsText(double milliseconds) {
    const double unit = std::pow(10, std::floor(std::log10(std::max(milliseconds, 1e-6))) - 1);
    return fmt::format("{:.{}f}", std::round(milliseconds / unit) * unit,
                       std::max(static_cast<int>(std::lround(-std::log10(unit))), 0));
}

}  // namespace

std::string TimeEstimate::range() const {
    constexpr double kSecond = 1000;
    const double unit = low() >= kSecond / 2 ? kSecond : 1;
    return fmt::format("{}–{} {}", millisecondsText(low() / unit), millisecondsText(high() / unit),
                       unit == 1 ? "ms" : "s");
}

Timing timingOf(const Analysis& analysis) {
    Timing timing{workOf(analysis)};
    if (!analysis.hasWorkingPlan() || !analysis.failures.empty() || timing.work.macs == 0) {
        timing.whyNone =
            timing.work.macs == 0 ? "the model has no known MACs" : "no plan is known to run";
        return timing;
    }
    const auto& rewriting = analysis.facts->rewriting;
    if (analysis.memory.recompute || rewriting) {
        timing.relativeCompute = ratioOf(
            timing.work.macs, rewriting ? rewriting->originalMacs : analysis.network().macs());
    }
    const std::optional<Board>& board = analysis.settings.target.board;
    if (!board) {
        timing.whyNone = "no board is chosen";
        return timing;
    }

    const auto runs = static_cast<double>(analysis.facts->runs());
    const TimedCore* core = timedCoreOf(*board);
    if (board->measured && board->measured->kernels == timing.work.kernels) {
        const CycleCosts costs =
            core != nullptr && usesCmsis(analysis) ? core->cmsis : CycleCosts();
        timing.estimates = {
            {fmt::format("scaled from your measurement with {} kernels", timing.work.kernels),
             runs * board->measured->milliseconds * costs.cyclesOf(timing.work) /
                 costs.cyclesOf(*board->measured)}};
        return timing;
    }
    timing.whyNone = whyNothingIsPublished(analysis, *board);
    if (!timing.whyNone.empty() || core == nullptr) {
        return timing;
    }
    const double clock = board->clockMhz.value();
    timing.estimates = {{fmt::format("with CMSIS-NN on a {} at {:g} MHz", core->title, clock),
                         runs * core->cmsis.cyclesOf(timing.work) / clock / 1000}};
    if (!board->vendorRuntime.empty()) {
        timing.estimates.push_back({"with a vendor's own kernels",
                                    runs * core->vendors.cyclesOf(timing.work) / clock / 1000});
    }
    return timing;
}

std::string timeInWords(const Timing& timing) {
    std::vector<std::string> parts;
    parts.reserve(timing.estimates.size());
    for (const TimeEstimate& estimate : timing.estimates) {
        parts.push_back(estimate.range() + " " + estimate.basis);
    }
    return parts.empty() ? "no estimate: " + timing.whyNone : join(parts, "; ");
}

std::vector<std::string> timedCores() {
    std::vector<std::string> names(kTimedCores.size());
    std::ranges::transform(kTimedCores, names.begin(), &TimedCore::name);
    return names;
}

}  // namespace fitscope
