#pragma once

#include "core/planner/packing/pieces.hpp"

namespace fitscope::packing {

// For items with ragged outlines, such as a tensor that grows band by band while another shrinks.
// It aims at a ceiling, and repeatedly lifts out an item that sticks out with some neighbours, and
// puts them back against the floor or the ceiling. In the result every item lies as low as it can.
[[nodiscard]] Offsets packByReinsertion(const Items& items, Work& work);

}  // namespace fitscope::packing
