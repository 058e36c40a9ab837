#pragma once

#include <functional>
#include <stop_token>

namespace fitscope {

// For long work, which throws Cancelled when it is stopped.
struct Progress {
    std::stop_token stop = {};
    std::function<void(int done, int total)> report = {};
};

}  // namespace fitscope
