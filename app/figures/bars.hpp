#pragma once

#include <array>

#include "app/figures/scene.hpp"

// The bars that are in view, in pixels across and bytes up.
namespace fitscope::ui {

// What the stage bars measure.
enum class Measure : std::uint8_t { Fast, Slow, Traffic };

// The tops of a bar's parts, from the lowest.
using Stack = std::array<Bytes, kStageParts>;

struct Bar {
    double left = 0;
    double right = 0;
    Stack tops = {};
    bool broken = false;
};

[[nodiscard]] Stack stackOf(const Stage& stage, Measure measure);
[[nodiscard]] std::vector<Bar> stageBars(const Scene& scene, const QRectF& plot, Measure measure);
// One an operator: its skips, under all else that is alive.
[[nodiscard]] std::vector<Bar> liveBars(const Scene& scene, const QRectF& plot);

}  // namespace fitscope::ui
