#pragma once

#include "core/base/result.hpp"
#include "core/graph/network.hpp"

namespace fitscope {

// What a runtime folds away. The defaults are those of our own runtimes.
struct FusionRules {
    // One operator for each node of the main graph, in order, dead and constant ones too.
    bool asStored = false;
    // Of the activations, only Relu and Relu6 fold, and only into a result that has no scale of its
    // own; of arithmetic, only a bias.
    bool onlyReluAndBias = false;
    // A float BatchNormalization that folds into nothing runs as a Mul and an Add.
    bool splitBatchNorm = false;
    // A zero Pad folds into the convolution, or the pool, behind it.
    bool padsIntoConvs = false;
    bool padsIntoPools = false;
    // A spelled-out GELU, or x * sigmoid(x), is one activation.
    bool mergeGelu = false;
    bool mergeSwish = false;
    // An operator that stayed float reads a dequantized copy, so that Dequantize stays.
    bool keepFloatCopies = false;
    // Tensors are stored in the file's own axis order, so that every view is free. See storage.hpp.
    bool fileOrder = false;
};

// Turns an inferred model into the operators that run.
//
//   x -> Q -> DQ -> Conv -> Relu -> Q -> DQ -> y    becomes    x(int8) -> Conv -> y(int8)
[[nodiscard]] Result<Network> fuse(const Model& model, const FusionRules& rules = {});

}  // namespace fitscope
