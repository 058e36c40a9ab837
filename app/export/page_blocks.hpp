#pragma once

#include "app/export/pages.hpp"
#include "core/report/blocks.hpp"

namespace fitscope::ui {

// How a block looks on a page whose body has this size. Figures refer to the dossier.
[[nodiscard]] Strips stripsOf(const Block& block, const Dossier& dossier, QSizeF body);

}  // namespace fitscope::ui
