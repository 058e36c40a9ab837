#include "app/views/controls/what_if_bar.hpp"

#include "app/state/qt_text.hpp"
#include "core/base/text.hpp"
#include "core/settings/changes.hpp"

namespace fitscope::ui {

WhatIfBar::WhatIfBar(Document& document)
    : document_(document),
      text_(new LineLabel("whatIf", LineLabel::Style::Bold)),
      compare_(makeButton("Compare", [this] { document_.compareWhatIf(); })) {
    setNames(this, "whatIfBar", "What-if");
    setTone(Tone::Caution);
    setToolTip(tooltip(toQt(meaningOf("what-if"))));
    setLayout(makeRow({text_, nullptr, compare_, makeButton("Back", [this] { document_.back(); })},
                      {14, 2, 8, 3}));
    hide();
    connect(&document, &Document::requestChanged, this, &WhatIfBar::refresh);
}

void WhatIfBar::refresh() {
    const Settings& settings = document_.request().settings();
    const std::optional<Preview>& preview = document_.preview();
    setVisible(preview || settings.whatIf.any());
    text_->setText(
        "What-if: " +
        plain(preview ? preview->title : join(modelChanges({.whatIf = settings.whatIf}), ", ")));
    compare_->setVisible(document_.canCompareWhatIf());
}

}  // namespace fitscope::ui
