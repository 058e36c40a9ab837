#pragma once

#include "core/passes/rewrite/band_schedule.hpp"

namespace fitscope::rewrite {

// The region in row bands, made of ordinary operators. It keeps the region's parts and adds more.
//
//   x -> Conv -> Conv -> y    becomes    x -> Slice -> Conv -> Conv -> Join -> y
//                                          \-> Slice -> Conv -> Conv -/
//
// With `slicesAreViews`, the inputs are sliced before the first band, so they die band by band.
[[nodiscard]] std::optional<Draft> inBands(const Source& source, const Draft& region,
                                           const Banding& banding, bool slicesAreViews);

}  // namespace fitscope::rewrite
