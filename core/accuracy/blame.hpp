#pragma once

#include <string>
#include <vector>

#include "core/accuracy/accuracy.hpp"

// What the measured error comes from, in words.
namespace fitscope {

// Unproven: these inputs cannot show whether it is healthy.
enum class Health : std::uint8_t { Healthy, Unproven, Doubtful, Damaged };
enum class BlameKind : std::uint8_t {
    Calibration,
    WideRange,
    NarrowRange,
    LongTail,
    Weights,
    Inputs
};

struct Blame {
    BlameKind kind = BlameKind::Inputs;
    std::string text;              // Whole sentences, that end in what to do.
    std::vector<int> layers = {};  // Of `Accuracy::layers`.
};

struct Judgement {
    Health health = Health::Healthy;
    std::vector<Blame> blames;  // The worst first.
};

// `twin` is the twin as it is shown, and numbers the operators.
[[nodiscard]] Judgement judgeAccuracy(const Accuracy& accuracy, const Network& twin);
// As the JSON spells them: "healthy", "wide_range".
[[nodiscard]] std::string_view nameOf(Health health);
[[nodiscard]] std::string_view nameOf(BlameKind kind);
// "39.5 dB", or "exact".
[[nodiscard]] std::string decibelText(double decibels);

}  // namespace fitscope
