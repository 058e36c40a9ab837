#pragma once

#include <stop_token>
#include <string>

#include "core/base/files.hpp"

namespace fitscope {

// In hexadecimal. Refuses a file that no longer has this stamp.
[[nodiscard]] Result<std::string> sha256Of(const std::string& path, const FileStamp& stamp,
                                           const std::stop_token& stop = {});

}  // namespace fitscope
