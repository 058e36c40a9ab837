#pragma once

#include "core/base/result.hpp"
#include "core/graph/model.hpp"
#include "core/plan/options.hpp"

namespace fitscope {

// Proves that the offline plan of a .tflite, as it was read, never overwrites bytes that are still
// needed, or names the first place where it does. TFLM itself runs any plan without complaint.
//
// It labels each byte of the arena with the value that it holds, and replays the main graph. It
// goes by the file alone, and shares nothing with the search that made the plan. A tensor without
// an offset is left aside, as TFLM places it clear of all that are alive.
[[nodiscard]] Status checkOfflinePlan(const Model& model, Sharing rules);

}  // namespace fitscope
