#pragma once

#include "core/analysis/analysis.hpp"
#include "core/base/json.hpp"

// The pieces that several JSON documents share. Heavy: keep it out of other headers.
namespace fitscope {

template <typename Items, typename Convert>
[[nodiscard]] Json jsonList(const Items& items, const Convert& convert) {
    Json list = Json::array();
    for (const auto& item : items) {
        list.push_back(convert(item));
    }
    return list;
}

[[nodiscard]] Json newDocument();
[[nodiscard]] Json verdictJson(const std::optional<Verdict>& verdict);
[[nodiscard]] Json memoryJson(const ModelFacts& facts, const MemoryFigures& memory);
[[nodiscard]] Json cropsJson(const std::optional<Crops>& crops);
// The target, verdict, memory and flash, without the stages.
[[nodiscard]] Json outcomeJson(const Analysis& analysis);
[[nodiscard]] Json analysisDocument(const Analysis& analysis);

}  // namespace fitscope
