#include "app/views/controls/what_if_bar.hpp"

#include <algorithm>
#include <iterator>

#include "app/state/qt_text.hpp"
#include "core/base/text.hpp"
#include "core/settings/changes.hpp"

namespace fitscope::ui {

WhatIfBar::WhatIfBar(Workspace& workspace)
    : document_(workspace.document),
      text_(new LineLabel("whatIf", LineLabel::Style::Bold)),
      save_(makeButton("Save the fitted model…",
                       [&workspace] { emit workspace.wishes.fittedModel(); })),
      compare_(makeButton("Compare", [this] { document_.compareWhatIf(); })) {
    setNames(this, "whatIfBar", "What-if");
    setTone(Tone::Caution);
    setToolTip(tooltip(toQt(meaningOf("what-if"))));
    setLayout(makeRow({text_, nullptr,
                       makeButton("Edit…", [&workspace] { emit workspace.wishes.whatIfEditor(); }),
                       save_, compare_, makeButton("Back", [this] { document_.back(); })},
                      {14, 2, 8, 3}));
    hide();
    connect(&document_, &Document::requestChanged, this, &WhatIfBar::refresh);
}

void WhatIfBar::refresh() {
    const Settings& settings = document_.request().settings();
    const Settings original = document_.original();
    std::vector<std::string> changes = modelChanges(settings, original);
    const bool changesModel = !changes.empty();
    std::ranges::move(targetChanges(settings, original), std::back_inserter(changes));
    setVisible(document_.showsWhatIf());
    text_->setText("What-if: " + plain(changes.empty() ? "other options" : join(changes, ", ")));
    save_->setVisible(changesModel && settings.whatIf.keepsWeights());
    compare_->setVisible(document_.canCompareWhatIf());
}

}  // namespace fitscope::ui
