#include "core/graph/family.hpp"

#include <algorithm>
#include <array>

namespace fitscope {
namespace {

#define FITSCOPE_NAME(name) std::string_view(#name),
constexpr std::array kFamilyNames = {std::string_view("Other"), FITSCOPE_FAMILIES(FITSCOPE_NAME)};
#undef FITSCOPE_NAME

}  // namespace

std::string_view nameOf(Family family) {
    return kFamilyNames.at(static_cast<std::size_t>(family));
}

Family familyNamed(std::string_view name) {
    const auto* const found = std::ranges::find(kFamilyNames, name);
    return found == kFamilyNames.end() ? Family::Other
                                       : static_cast<Family>(found - kFamilyNames.begin());
}

}  // namespace fitscope
