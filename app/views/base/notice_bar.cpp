#include "app/views/base/notice_bar.hpp"

#include <QPainter>

namespace fitscope::ui {
namespace {

constexpr int kLongestNotice = 700;

}  // namespace

void TonedStrip::setTone(Tone tone) {
    if (std::exchange(tone_, tone) != tone) {
        update();
    }
}

void TonedStrip::paintEvent(QPaintEvent* /*event*/) {
    const Theme theme = screenTheme();
    QPainter painter(this);
    painter.fillRect(rect(), theme.tint(theme.colourOf(tone_), 0.1));
    painter.fillRect(0, 0, 4, height(), theme.colourOf(tone_));
    painter.fillRect(0, height() - 1, width(), 1, theme.rule());
}

NoticeBar::NoticeBar(const QString& name) : text_(makeParagraph({})), buttons_(makeRow({})) {
    setNames(this, name, "Notice");
    QHBoxLayout* row = makeRow({}, {14, 4, 8, 5});
    row->addWidget(text_, 1);
    row->addLayout(buttons_);
    row->addWidget(makeButton("Dismiss", [this] { hide(); }));
    setLayout(row);
    hide();
}

void NoticeBar::post(Tone tone, const QString& text, const std::vector<Choice>& choices) {
    setTone(tone);
    text_->setText(text.size() > kLongestNotice ? text.left(kLongestNotice) + "…" : text);
    setAccessibleDescription(text_->text());
    while (const std::unique_ptr<QLayoutItem> old{buttons_->takeAt(0)}) {
        old->widget()->hide();
        old->widget()->deleteLater();
    }
    for (const Choice& choice : choices) {
        buttons_->addWidget(makeButton(choice.text, [this, chosen = choice.chosen] {
            hide();
            chosen();
        }));
    }
    show();
}

}  // namespace fitscope::ui
