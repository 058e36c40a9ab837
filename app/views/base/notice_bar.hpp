#pragma once

#include "app/figures/theme.hpp"
#include "app/views/base/widgets.hpp"

namespace fitscope::ui {

// A strip with a tinted ground and a coloured edge.
class TonedStrip : public QWidget {
public:
    void setTone(Tone tone);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Tone tone_ = Tone::Neutral;
};

// A message across the window that blocks nothing. It is hidden until it has one.
class NoticeBar : public TonedStrip {
public:
    struct Choice {
        QString text;
        std::function<void()> chosen;
    };

    explicit NoticeBar(const QString& name);

    // A choice also dismisses it.
    void post(Tone tone, const QString& text, const std::vector<Choice>& choices = {});
    [[nodiscard]] QString text() const { return text_->text(); }

private:
    QLabel* text_;
    QHBoxLayout* buttons_;
};

}  // namespace fitscope::ui
