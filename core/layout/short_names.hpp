#pragma once

#include <string>
#include <vector>

namespace fitscope {

// Each in at most `most` characters, keeping the part in which it differs from the others.
[[nodiscard]] std::vector<std::string> distinctShortNames(const std::vector<std::string>& names,
                                                          std::size_t most);

}  // namespace fitscope
