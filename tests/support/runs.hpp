#pragma once

#include <string>
#include <vector>

#include "core/run/run.hpp"

namespace fitscope::test {

// The arena, the least memory without a slow pool, half of that with one, the floor, and the least
// with a streamed input.
[[nodiscard]] std::vector<Settings> plansToRun(const Analyzer& analyzer);
// Throws the error's message, which fails a test.
[[nodiscard]] RunResult ranOn(const Analyzer& analyzer, const Analysis& analysis,
                              const std::vector<std::string>& files);
// In the unit of the arrays' own numbers. Infinite if their shapes or types differ.
[[nodiscard]] double largestDifference(const Array& a, const Array& b);

// An ONNX file with random layers and weights, in float32 or as QDQ, and an input for it.
struct RandomModel {
    std::string bytes;
    Array input;
};
[[nodiscard]] RandomModel randomModel(unsigned seed, bool quantized);

}  // namespace fitscope::test
