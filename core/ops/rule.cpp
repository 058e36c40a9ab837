#include "core/ops/rule.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <stdexcept>

#include "core/base/text.hpp"

namespace fitscope::ops {
namespace {

using DomainAndType = std::pair<std::string_view, std::string_view>;
using Table = std::map<DomainAndType, Entry>;

DomainAndType keyOf(std::string_view name) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 5> kPrefixes = {{
        {"ms.", "com.microsoft"},
        {"ml.", "ai.onnx.ml"},
        {"seq.", "fitscope.sequence"},
        {"tf.", "tflite"},
        {"custom.", "tflite.custom"},
    }};
    for (const auto& [prefix, domain] : kPrefixes) {
        if (name.starts_with(prefix)) {
            return {domain, name.substr(prefix.size())};
        }
    }
    return {"", name};
}

void addToTable(Table& table, const Rule& rule) {
    for (const std::string_view word : split(rule.names, ' ')) {
        const std::vector<std::string_view> parts = split(word, '=');
        const DomainAndType key = keyOf(parts.front());
        const Family family = familyNamed(parts.size() > 1 ? parts[1] : key.second);
        if (parts.size() > 1 && family == Family::Other) {
            throw std::logic_error("no family for " + std::string(word));
        }
        if (!table.emplace(key, Entry{rule, family}).second) {
            throw std::logic_error("two rules for " + std::string(word));
        }
    }
}

Table makeTable() {
    Table table;
    for (const auto family : {attentionRules, convolutionRules, denseRules, elementwiseRules,
                              generatorRules, indexingRules, joiningRules, normalizationRules,
                              poolingRules, rearrangingRules, recurrentRules, reductionRules,
                              resizeRules, signalRules, slicingRules, specialRules, viewRules}) {
        for (const Rule& rule : family()) {
            addToTable(table, rule);
        }
    }
    return table;
}

}  // namespace

Use Uses::of(int input) const {
    const int cycleStart = countOf(inputs) - repeated;
    return inputs[input < cycleStart ? input : cycleStart + ((input - cycleStart) % repeated)];
}

int Uses::first(Use use) const {
    const auto found = std::ranges::find(inputs, use);
    return found == inputs.end() ? kNone : static_cast<int>(found - inputs.begin());
}

const Entry* findEntry(const Node& node) {
    static const Table kTable = makeTable();
    const auto found = kTable.find({node.domain, node.type});
    return found == kTable.end() ? nullptr : &found->second;
}

}  // namespace fitscope::ops
