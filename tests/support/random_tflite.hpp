#pragma once

#include <string>

namespace fitscope::test {

// A .tflite with random layers and weights, in float32 or int8: odd sizes, strides and dilations,
// pools, pads, residuals, Concats and upscalers.
[[nodiscard]] std::string randomTfLite(unsigned seed, bool quantized);

}  // namespace fitscope::test
