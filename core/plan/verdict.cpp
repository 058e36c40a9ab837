#include "core/plan/verdict.hpp"

namespace fitscope {

std::string_view nameOf(Verdict verdict) {
    static constexpr std::array kNames = {"fits_fast", "fits_with_slow", "does_not_fit",
                                          "cannot_tell"};
    return kNames.at(static_cast<std::size_t>(verdict));
}

std::string_view nameOf(FailureKind kind) {
    static constexpr std::array kNames = {"fast", "slow", "flash", "weights", "unsupported"};
    return kNames.at(static_cast<std::size_t>(kind));
}

std::string_view nameOf(FindingKind kind) {
    static constexpr std::array kNames = {"peak",
                                          "concat_peak",
                                          "skips",
                                          "float_operators",
                                          "state",
                                          "unknown_size",
                                          "xip",
                                          "int8_estimate",
                                          "packing",
                                          "concat_shared",
                                          "narrowed_search",
                                          "arena_size",
                                          "offline_plan",
                                          "packing_gap",
                                          "optimised_kernels",
                                          "neural_art_outlook",
                                          "too_large_for_chip",
                                          "weights_in_flash",
                                          "cpu_fallback",
                                          "npu_or_cpu",
                                          "unlisted_operator",
                                          "upper_bound",
                                          "rewritten"};
    return kNames.at(static_cast<std::size_t>(kind));
}

std::optional<bool> fitsBy(const std::optional<Verdict>& verdict) {
    if (!verdict || *verdict == Verdict::CannotTell) {
        return std::nullopt;
    }
    return *verdict != Verdict::DoesNotFit;
}

}  // namespace fitscope
