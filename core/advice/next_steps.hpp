#pragma once

#include "core/advice/remedies.hpp"

namespace fitscope {

// Sets what a remedy hands over and what is left for the user to do. Its group is set already.
void addNextStep(const Analysis& before, Remedy& remedy);

}  // namespace fitscope
