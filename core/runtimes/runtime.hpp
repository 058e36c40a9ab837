#pragma once

#include <memory>
#include <stop_token>

#include "core/base/ranges.hpp"
#include "core/check/traffic.hpp"
#include "core/fit/costs.hpp"
#include "core/passes/fuse/fuse.hpp"
#include "core/plan/options.hpp"
#include "core/plan/verdict.hpp"
#include "core/target/target.hpp"

namespace fitscope {

// A figure that only some runtimes have. Tables, JSON and comparisons list them as they come.
struct OwnFigure {
    std::string_view key;    // In JSON: "planned_bytes".
    std::string_view label;  // "Planned part"
    Bytes bytes = 0;
    std::string_view remark = {};  // "by the runtime's own planner"
    bool exact = false;            // Even though the runtime's other figures are estimates.
    bool headline = false;         // Worth showing beside a remedy.
};

// What is known of the need, where a closed compiler decides.
struct NeedBounds {
    Bytes least = 0;  // With less, it cannot fit.
    Bytes peak = 0;   // Alive during one operator.
    Bytes ample = 0;  // With this much, it may fit.
};

// A figure that a runtime gives no way to know is empty.
struct MemoryFigures {
    std::optional<Bytes> floor;        // The least fast budget that fits, with any slow pool.
    std::optional<Bytes> noPoolFloor;  // The same with none.
    std::optional<Bytes> untiled;      // From here on nothing is tiled.
    std::optional<Bytes> fast;         // What this plan uses.
    std::optional<Bytes> slow;
    std::optional<Traffic> traffic;
    std::optional<Bytes> weightRead;
    std::optional<double> recompute;     // Extra MACs, as a share of the model's.
    std::optional<Bytes> weightReserve;  // lz4. `fast` leaves it out.
    std::optional<NeedBounds> bounds;    // Exactly under Certainty::Bounds.
    std::vector<OwnFigure> own;

    [[nodiscard]] std::optional<Bytes> ownFigure(std::string_view key) const;
};

struct FlashPart {
    std::string_view name;  // "weights"
    Bytes bytes = 0;
};

struct FlashFigures {
    Bytes weights = 0;
    std::optional<Bytes> plan;          // Empty when lz4 needs weights that the file lacks.
    std::optional<Bytes> uncompressed;  // With lz4: the plan without it.
    // A runtime leaves it empty, unless it has a published rule of its own.
    std::optional<Bytes> int8Estimate;
    bool estimate = true;  // Whether `plan` is one.
    // They add up to `plan`. A runtime need give them only if it knows more than the weights.
    std::vector<FlashPart> parts = {};
};

// How a board's pool would be used.
struct PoolUse {
    Pool pool;
    std::optional<Bytes> used;
    std::string holds;  // "the tensor arena", "weights".
};

namespace firmware {
struct Program;
struct SourceFile;
}  // namespace firmware

// What firmware needs to run a model's own file on a runtime that is not ours.
struct HandOff {
    std::string_view arenaName;  // "kTensorArenaSize"
    Bytes arenaBytes = 0;
    std::vector<std::string> setUp;  // Lines of code that register its operators.
    // `file` is the model's content, `name` has passed checkName, and `origin` is for a comment.
    std::function<std::vector<firmware::SourceFile>(std::string_view file, const std::string& name,
                                                    const std::string& origin)>
        sources;
};

// Whether a plan can be run here and compiled to C.
struct Buildable {
    std::shared_ptr<const firmware::Program> program;  // Null if something stands in the way:
    std::string obstacle = {};                         // a clause,
    std::optional<OpId> op = {};                       // about this operator if there is one.
};

// A runtime's answer for one set of budgets.
struct Outcome {
    Verdict verdict = Verdict::FitsFast;
    std::vector<Failure> failures;  // Exactly when it does not fit.
    Plan plan;
    MemoryFigures memory;
    FlashFigures flash;
    std::vector<Finding> findings;
    std::vector<std::string> warnings;
    bool estimate = false;                    // The memory figures are estimates.
    bool realOffsets = true;                  // False where buffers are packed only to be drawn.
    bool judgedFlash = false;                 // The verdict already covers the flash budget.
    std::optional<Buildable> buildable = {};  // Only for fitscope's own runtimes.
    std::shared_ptr<const HandOff> handOff = {};
};

// What a runtime is asked to prepare for.
struct Subject {
    std::shared_ptr<const Model> model;
    std::shared_ptr<const Network> network;
    PlanOptions options;
    bool faithful = true;  // The network is the model, fused: no what-if has changed it since.
    KernelSet kernels = KernelSet::Reference;
};

// All that a runtime works out once for a model. Its functions may run on several threads at once.
class Prepared {
public:
    Prepared() = default;
    Prepared(const Prepared&) = delete;
    Prepared& operator=(const Prepared&) = delete;
    virtual ~Prepared() = default;

    // Judges `target.usable()`. Without a fast budget it plans as if there were no limit.
    [[nodiscard]] virtual Outcome plan(const Target& target) const = 0;
    // The flash that `network`, the subject's own or its int8 twin, takes with these stages.
    [[nodiscard]] virtual Bytes flashFor(const Network& network, const Plan& plan) const = 0;
    // Proves as much as it can of a plan that it gave, and that fits. By default, the placement.
    [[nodiscard]] virtual Status check(const Network& network, const Plan& plan,
                                       const std::stop_token& stop) const;
    // Replays such a plan, made for `target`. One entry a stage.
    [[nodiscard]] virtual Result<std::vector<StageTrace>> trace(const Plan& plan,
                                                                const Target& target,
                                                                const std::stop_token& stop) const;
};

// How far a runtime's memory figures can be trusted.
enum class Certainty : std::uint8_t {
    Exact,
    Estimate,  // They are marked "≈".
    Bounds,    // It gives NeedBounds, and never promises a fit.
};

// What is said of a runtime, in whole sentences unless an example shows otherwise.
struct Wording {
    std::string_view title;    // "TensorFlow Lite Micro"
    std::string_view summary;  // One sentence, for a picker.
    std::vector<std::string_view> assumptions = {};

    std::string_view confirmation = {};  // Follows "may fit".
    // What each kind of pool holds.
    std::string_view inFast = "the tensor arena";
    std::string_view inSlow = "the tensor arena";
    std::string_view inFlash = "weights";
    // Given where its ladder of other budgets leaves the slow pool out, to say why.
    std::string_view ladderOfFastAlone = {};
    std::string_view onRewrite = {};  // Why a rewrite might not gain what the figures say.
};

// All that the rest of fitscope knows of a runtime. Nothing outside its folder asks which it is.
struct Runtime {
    std::string name;  // As the command line spells it.
    Wording wording;
    Certainty certainty = Certainty::Exact;
    // Of the options that only some runtimes take, such as option::kLz4.
    std::vector<std::string_view> options = {};
    bool tiles = false;
    std::optional<Npu> npu = {};          // It runs only on a board that has this.
    std::optional<Format> usualFor = {};  // Whoever has such a file most likely runs it with this.
    bool prefersResize = true;            // A ConvTranspose costs it more than a Conv and a Resize.
    bool rivalsDefault = false;           // Its plan is worth showing beside the default runtime's.
    FusionRules (*fusion)(Format format) = [](Format) { return FusionRules(); };
    std::unique_ptr<Prepared> (*prepare)(const Subject& subject,
                                         const std::stop_token& stop) = nullptr;
    // What a rewrite costs it. Without them, or if they are null, only live tensors count.
    std::unique_ptr<fit::Costs> (*rewriteCosts)(const rewrite::Source& source,
                                                KernelSet kernels) = nullptr;

    [[nodiscard]] bool honours(std::string_view option) const { return contains(options, option); }
};

}  // namespace fitscope
