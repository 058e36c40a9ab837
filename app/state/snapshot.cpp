#include "app/state/snapshot.hpp"

#include "core/base/text.hpp"
#include "core/report/sentences.hpp"
#include "core/settings/changes.hpp"

namespace fitscope::ui {

OpRange operatorsOf(const Analysis& analysis, Item item) {
    switch (item.kind) {
        case Item::Kind::Operator:
            return {item.op, item.op};
        case Item::Kind::Tensor:
            return analysis.facts->lifetimes.life(item.tensor);
        case Item::Kind::Stage:
            return analysis.plan.stages[analysis.plan.stageOf(item.op)].ops;
        case Item::Kind::None:
            break;
    }
    return {0, -1};
}

Settings withoutFastBudget(Settings settings) {
    settings.target.budgets.fast.reset();
    return settings;
}

std::string Snapshot::titleOf(int variant) const {
    const std::string letter = variant == 0 ? "A: " : "B: ";
    const Variant& own = request.variants.at(variant);
    const Settings& other = request.variants.at(request.variants.size() - 1 - variant).settings;
    std::vector<std::string> changes = targetChanges(own.settings, other);
    if (variant == 1 && request.comparesSettings()) {
        std::ranges::move(modelChanges(own.settings, other), std::back_inserter(changes));
        return letter + (changes.empty() ? fileNameOf(own.model) : join(changes, ", "));
    }
    return letter + fileNameOf(own.model) +
           (changes.empty() ? "" : " (" + join(changes, ", ") + ")");
}

}  // namespace fitscope::ui
