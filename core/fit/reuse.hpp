#pragma once

#include "core/passes/rewrite/source.hpp"

// Where a TFLite step's output may lie on its input: the portable rules, which hold for the
// reference kernels, CMSIS-NN and ESP-NN. A convolution never may, as CMSIS-NN would corrupt it.
namespace fitscope::fit {

struct Reuse {
    enum class Kind : std::uint8_t {
        View,     // The output is the input's bytes from `distance` on.
        Slot,     // The input is the output's bytes from `distance` on.
        InPlace,  // The output may replace the input, at the same offset.
        Lead,     // It may run into the input, if that starts at least `distance` later.
    };

    Kind kind = Kind::View;
    rewrite::PartId input;
    Bytes distance = 0;
};

// The last two kinds destroy the input, whose life is the caller's to check.
void listReuses(const rewrite::Source& source, const rewrite::Draft& draft,
                const rewrite::Step& step, std::vector<Reuse>& reuses);

}  // namespace fitscope::fit
