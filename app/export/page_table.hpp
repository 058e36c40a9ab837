#pragma once

#include "app/export/pages.hpp"
#include "core/report/blocks.hpp"

namespace fitscope::ui {

// One strip a row, so that no row is split, each able to repeat the header.
[[nodiscard]] Strips tableStrips(const TableBlock& block, double width);

}  // namespace fitscope::ui
