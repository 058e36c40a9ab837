#pragma once

#include <memory>

#include "core/analysis/rewriting.hpp"
#include "core/graph/lifetimes.hpp"
#include "core/graph/skips.hpp"
#include "core/runtimes/registry.hpp"
#include "core/runtimes/runtime.hpp"
#include "core/settings/settings.hpp"

namespace fitscope {

// What holds for a model under one runtime's fusing, whatever the budget. Analyses of one variant
// share it, so its address tells a view whether the graph changed.
struct ModelFacts {
    std::shared_ptr<const Model> model;  // With shapes: `unknowns` says what cannot be told.
    std::shared_ptr<const Network> network;
    std::shared_ptr<const Network> int8Twin;  // As if quantized; null if nothing is float.
    bool faithful = true;                 // No what-if has changed the network since it was fused.
    Lifetimes lifetimes;                  // Without sharing, as in `liveBytes`.
    ByTensor<std::vector<OpId>> readers;  // Of each tensor.
    std::vector<Skip> skips;              // Largest first.
    std::vector<Bytes> liveBytes;         // At each operator: no tiling, sharing or padding.
    std::vector<Bytes> skipBytes;         // The part of it that is skips.
    Bytes unscheduledBytes = 0;
    OpId peakOperator;
    std::vector<TensorId> peakTensors;  // Largest first.
    TensorId largestTensor = TensorId::None;
    Bytes allActivationBytes = 0;
    DataType type = DataType::Unknown;
    std::vector<OpId> floatOperators;  // Of a quantized model: those that stayed float.
    std::vector<Finding> findings;
    std::vector<std::string> warnings;
    std::optional<Crops> crops = {};
    // With --rewrite, all of the above is about the model as it would be written.
    std::shared_ptr<const Rewriting> rewriting = {};

    // Inferences for one input.
    [[nodiscard]] std::int64_t runs() const { return crops ? crops->count() : 1; }
    // Empty unless the model is rewritten.
    [[nodiscard]] std::optional<Origin> originOf(OpId op) const;
    // The region that an operator is a piece of, if any.
    [[nodiscard]] const CutRegion* regionOf(OpId op) const;
};

// Budgets at which the verdict changes, margin included.
struct Thresholds {
    std::optional<Bytes> floor;
    std::optional<Bytes> noPoolFloor;
    std::optional<Bytes> untiled;
    // Where a rewrite gains anything, the first two are those of the one that needs least, and this
    // is what the model needs without it.
    std::optional<Bytes> asItIs = {};
};

// Why there is no telling, where a size is to blame.
struct Doubt {
    std::string what;   // "the size of x is unknown"
    std::string cause;  // A clause.
    std::string text;   // One clause for both.
};

class Analyzer;

// A network always has at least one operator, and a plan at least one stage.
struct Analysis {
    Settings settings;
    std::shared_ptr<const ModelFacts> facts;
    std::optional<Verdict> verdict;  // Empty with no budget.
    std::vector<Failure> failures;   // The one to name first comes first.
    std::optional<Doubt> doubt;      // Empty when a closed compiler is merely at risk.
    Plan plan;
    MemoryFigures memory;  // Lower bounds when `lowerBoundsOnly`.
    FlashFigures flash;
    Thresholds thresholds;
    std::vector<PoolUse> pools;
    std::vector<Finding> findings;  // The cause of the peak comes first.
    std::vector<std::string> warnings;
    bool estimate = false;
    bool lowerBoundsOnly = false;  // Some size is unknown.
    bool realOffsets = true;
    std::optional<Buildable> buildable;
    std::shared_ptr<const HandOff> handOff;
    std::shared_ptr<const Analyzer> written;  // With --rewrite: that of the new model.
    // Under the default runtime: the same question under the one that such files usually run on.
    std::shared_ptr<const Analysis> usual;

    [[nodiscard]] const Network& network() const { return *facts->network; }
    [[nodiscard]] const Model& model() const { return *facts->model; }
    [[nodiscard]] const Runtime& runtime() const { return runtimeOf(settings.target.runtime); }
    // Whether a fit is promised, and not merely likely.
    [[nodiscard]] bool promises() const { return runtime().certainty != Certainty::Bounds; }
    [[nodiscard]] std::optional<bool> fits() const { return fitsBy(verdict); }
    // Whether the plan would run: every size is known and no budget is exceeded.
    [[nodiscard]] bool hasWorkingPlan() const {
        return !lowerBoundsOnly && (!verdict || fits().value_or(false));
    }
    // The broken stage that needs most, or else the one most at risk, or else that of the peak.
    [[nodiscard]] int worstStage() const;
};

using AnalysisPtr = std::shared_ptr<const Analysis>;

// The stages; but a single one that holds whole tensors is told operator by operator.
[[nodiscard]] std::vector<Stage> stagesInDetail(const Analysis& analysis);

// How good a result is, worst first.
enum class Standing : std::uint8_t { Misses, InDoubt, FitsWithSlow, FitsOnChip };

[[nodiscard]] Standing standingOf(const Analysis& analysis);

}  // namespace fitscope
