#pragma once

#include <span>
#include <vector>

#include "core/accuracy/accuracy.hpp"
#include "core/firmware/code.hpp"

// Where the results of two untiled plans can be read and set against each other.
namespace fitscope {

// A tensor in the fast pool, once `op` has run.
struct Tap {
    OpId op;
    Bytes offset = 0;
    Tensor tensor;
    firmware::Coding coding;

    // In stored order.
    void read(std::span<const std::uint8_t> pool, std::vector<float>& reals) const;
};

using TapPair = std::array<Tap, 2>;
using AnalysisPair = std::array<const Analysis*, 2>;

// With one entry of `layers` for each, in running order.
[[nodiscard]] std::vector<TapPair> layerTaps(const AnalysisPair& models, int twin,
                                             std::vector<LayerError>& layers);
[[nodiscard]] Result<std::vector<TapPair>> outputTaps(const AnalysisPair& models);

}  // namespace fitscope
