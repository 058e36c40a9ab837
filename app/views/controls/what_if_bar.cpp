#include "app/views/controls/what_if_bar.hpp"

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
    setLayout(
        makeRow({text_, nullptr, save_, compare_, makeButton("Back", [this] { document_.back(); })},
                {14, 2, 8, 3}));
    hide();
    connect(&document_, &Document::requestChanged, this, &WhatIfBar::refresh);
}

void WhatIfBar::refresh() {
    const Settings& settings = document_.request().settings();
    const std::optional<Preview>& preview = document_.preview();
    setVisible(preview || settings.whatIf.any());
    text_->setText(
        "What-if: " +
        plain(preview ? preview->title : join(modelChanges({.whatIf = settings.whatIf}), ", ")));
    save_->setVisible(
        settings.whatIf.rewrite || settings.whatIf == WhatIf{.int8Io = true} ||
        (settings.whatIf.crop && settings.whatIf == WhatIf{.crop = settings.whatIf.crop}));
    compare_->setVisible(document_.canCompareWhatIf());
}

}  // namespace fitscope::ui
