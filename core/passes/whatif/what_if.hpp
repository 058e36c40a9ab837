#pragma once

#include <optional>
#include <vector>

#include "core/base/ranges.hpp"
#include "core/passes/infer/infer.hpp"

namespace fitscope {

struct Crop {
    std::int64_t height = 0;
    std::int64_t width = 0;
    bool operator==(const Crop&) const = default;
};

// Changes to a model that are planned without being made.
struct WhatIf {
    bool asInt8 = false;                 // --as-int8
    bool int8Io = false;                 // --int8-io: drop a quantized model's float ends.
    std::optional<Crop> crop = {};       // --crop HxW: run on overlapping parts of the input.
    double width = 1;                    // --width M, above 0 and at most 16
    std::vector<OpRange> widthOps = {};  // --width-ops 0-2,26-29: scale only these; empty for all.
    bool strideFirst = false;            // --stride-first: halve at once, upsample the output.
    int dropSkips = 0;                   // --drop-skips N: the N largest.
    double narrowSkips = 1;              // --narrow-skips M, above 0 and at most 1: by a 1x1 Conv.
    bool addSkips = false;               // --add-skips: Add in place of Concat.
    bool resizeConv = false;             // --resize-conv: in place of ConvTranspose.
    bool rewrite = false;  // --rewrite: as it would be written for the target. See Fitter.

    [[nodiscard]] bool any() const { return *this != WhatIf(); }
    // Whether the changed model can be written with the weights that it has.
    [[nodiscard]] bool keepsWeights() const {
        return *this == WhatIf{.int8Io = int8Io, .crop = crop, .rewrite = rewrite};
    }
    bool operator==(const WhatIf&) const = default;
};

}  // namespace fitscope
