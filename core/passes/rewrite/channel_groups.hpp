#pragma once

#include "core/passes/rewrite/source.hpp"

// Cuts a convolution's output channels into groups, and takes each through the channelwise
// operators behind it. No sum is split, so nothing is rounded differently or computed twice.
//
//   x -> Conv -> Depthwise -> y    becomes    x -> Conv[0:24] -> Depthwise[0:24] -> Join -> y
//                                              \-> Conv[24:48] -> Depthwise[24:48] -/
namespace fitscope::rewrite {

[[nodiscard]] bool canGroupChannels(const Source& source, const Draft& region);
// Empty if there are too few channels. It keeps the region's parts and adds more.
[[nodiscard]] std::optional<Draft> inChannelGroups(const Source& source, const Draft& region,
                                                   int count);

}  // namespace fitscope::rewrite
