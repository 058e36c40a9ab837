#pragma once

#include <string_view>

#include "core/base/json.hpp"
#include "core/settings/settings.hpp"

// Settings as project files spell them.
namespace fitscope {

// Adds "target", "options", "input_shapes" and "what_if" to an object.
void writeSettings(Json& object, const Settings& settings);
// An absent field keeps its default. Rejects a field that is neither a setting nor in `others`.
[[nodiscard]] Settings readSettings(const Json& object, std::string_view others);

}  // namespace fitscope
