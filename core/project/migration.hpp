#pragma once

#include "core/base/json.hpp"

namespace fitscope {

inline constexpr int kProjectVersion = 2;

// A project of any released version, as the newest spells it. Rejects what it cannot read.
[[nodiscard]] Json migratedProject(Json document);

}  // namespace fitscope
