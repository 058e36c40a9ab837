#pragma once

#include "core/accuracy/accuracy.hpp"
#include "core/report/blocks.hpp"

// What is said of two variants: which to take, and what it costs. `accuracy` may be null.
namespace fitscope {

struct Choice {
    std::optional<int> variant;  // Empty if neither can be recommended.
    Headline headline;           // "Take B", why, and in its notes the price.
};

[[nodiscard]] Choice chooseVariant(const Analysis& a, const Analysis& b, const Accuracy* accuracy);
// The measured figures in one sentence.
[[nodiscard]] std::string accuracySentence(const Accuracy& accuracy);
// The figures, what is to blame, and how the inputs were read.
[[nodiscard]] Blocks accuracyTopic(const Analysis& a, const Analysis& b, const Accuracy& accuracy);
// The error of each layer. Of more than `most`, those that round worst.
[[nodiscard]] Table errorTable(const Analysis& a, const Analysis& b, const Accuracy& accuracy,
                               std::size_t most = SIZE_MAX);
// Row i is pair i of pairOperators.
[[nodiscard]] Table layerTable(const Analysis& a, const Analysis& b, const Accuracy* accuracy);

}  // namespace fitscope
