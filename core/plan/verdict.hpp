#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/graph/network.hpp"

namespace fitscope {

enum class Verdict : std::uint8_t { FitsFast, FitsWithSlow, DoesNotFit, CannotTell };
enum class FailureKind : std::uint8_t { Fast, Slow, Flash, Weights, Unsupported };

struct Failure {
    FailureKind kind = FailureKind::Fast;
    std::optional<int> stage = {};
    std::optional<Bytes> neededBytes = {};
    std::optional<Bytes> availableBytes = {};
    // For Unsupported, what the runtime lacks ("InstanceNormalization"); otherwise an optional
    // remark, such as "its smallest row tile".
    std::string detail = {};
    std::vector<OpId> operators = {};
    std::string complaint = {};  // For Unsupported, what follows the runtime's name: "has no GRU".
    std::string cure = {};  // A sentence on how to make the model differently, if that is known.
    bool ofBoard = false;   // The complaint follows the board's name instead.
};

enum class FindingKind : std::uint8_t {
    Peak,
    ConcatPeak,
    Skips,
    FloatOperators,
    State,
    UnknownSize,
    Xip,
    Int8Estimate,
    Packing,
    ConcatShared,
    NarrowedSearch,
    ArenaSize,
    OfflinePlan,
    PackingGap,
    OptimisedKernels,
    NeuralArtOutlook,
    TooLargeForChip,
    WeightsInFlash,
    CpuFallback,
    NpuOrCpu,
    UnlistedOperator,
    UpperBound,
    Rewritten,
};

// Something worth telling the user, in whole sentences.
struct Finding {
    FindingKind kind = FindingKind::Peak;
    std::string text;
    std::vector<OpId> operators = {};
    std::vector<TensorId> tensors = {};
};

// As the JSON spells them: "fits_with_slow", "flash".
[[nodiscard]] std::string_view nameOf(Verdict verdict);
[[nodiscard]] std::string_view nameOf(FailureKind kind);
[[nodiscard]] std::string_view nameOf(FindingKind kind);

// Empty for cannot tell, and where there is no verdict.
[[nodiscard]] std::optional<bool> fitsBy(const std::optional<Verdict>& verdict);

}  // namespace fitscope
