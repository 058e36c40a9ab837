#pragma once

#include "app/export/pages.hpp"
#include "core/report/report_colours.hpp"

// Text on a page, in one font family so that pages break alike on every machine.
namespace fitscope::ui {

struct PageFont {
    int pixels = 13;
    bool bold = false;
    const char* colour = ink::kText;
    bool fixedPitch = false;
};

inline constexpr PageFont kBodyFont;
inline constexpr PageFont kSmallFont{.pixels = 11};
inline constexpr PageFont kCaptionFont{.pixels = 11, .colour = ink::kMuted};

struct PageText {
    std::string text;
    PageFont font = kBodyFont;
    Tone tone = Tone::Neutral;  // Colours the sign that the text opens with.
    bool flushRight = false;
};

// One strip a line.
[[nodiscard]] Strips linesOf(const PageText& text, double width);
// Unbroken.
[[nodiscard]] double widthOf(const PageText& text);
[[nodiscard]] Drawing filled(QRectF area, const char* colour);

}  // namespace fitscope::ui
