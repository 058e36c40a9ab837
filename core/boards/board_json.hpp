#pragma once

#include "core/base/json.hpp"
#include "core/target/target.hpp"

// A board's fields, as presets, board files, project files and `boards --json` all spell them.
namespace fitscope {

[[nodiscard]] Json boardToJson(const Board& board);
// Rejects what it cannot read.
[[nodiscard]] Board boardFromJson(const Json& fields);

}  // namespace fitscope
