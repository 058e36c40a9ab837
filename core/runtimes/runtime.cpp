#include "core/runtimes/runtime.hpp"

#include "core/check/checker.hpp"

namespace fitscope {

std::optional<Bytes> MemoryFigures::ownFigure(std::string_view key) const {
    const auto found = std::ranges::find(own, key, &OwnFigure::key);
    return found == own.end() ? std::nullopt : std::optional(found->bytes);
}

Status Prepared::check(const Network& network, const Plan& plan,
                       const std::stop_token& /*stop*/) const {
    return checkPlacement(network, plan);
}

Result<std::vector<StageTrace>> Prepared::trace(const Plan& /*plan*/, const Target& target,
                                                const std::stop_token& /*stop*/) const {
    return badInput("the {} runtime has no tiles to replay", target.runtime);
}

}  // namespace fitscope
