#include "app/figures/theme.hpp"

#include <QFontInfo>
#include <QGuiApplication>
#include <cmath>

namespace fitscope::ui {

QColor Theme::colourOf(Tone tone) const {
    switch (tone) {
        case Tone::Fits:
            return fits;
        case Tone::Caution:
        case Tone::Unknown:
            return held;
        case Tone::Broken:
            return broken;
        case Tone::Neutral:
            break;
    }
    return working;
}

QColor Theme::tint(const QColor& colour, double share) const {
    const auto mix = [&](int base, int added) {
        return static_cast<int>(std::lround(base + ((added - base) * share)));
    };
    return {mix(ground.red(), colour.red()), mix(ground.green(), colour.green()),
            mix(ground.blue(), colour.blue())};
}

QPalette Theme::palette() const {
    QPalette colours(panel, panel);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText,
                            QPalette::ToolTipText, QPalette::HighlightedText}) {
        colours.setColor(role, text);
        colours.setColor(QPalette::Disabled, role, scratch);
    }
    colours.setColor(QPalette::Base, ground);
    colours.setColor(QPalette::ToolTipBase, ground);
    colours.setColor(QPalette::AlternateBase, panel);
    colours.setColor(QPalette::Button, tint(scratch, ground.lightness() < 128 ? 0.28 : 0.06));
    colours.setColor(QPalette::Highlight, tint(working, 0.35));
    colours.setColor(QPalette::Link, working);
    colours.setColor(QPalette::LinkVisited, working);
    colours.setColor(QPalette::PlaceholderText, muted);
    colours.setColor(QPalette::Mid, rule());
    return colours;
}

Theme lightTheme() {
    return {.ground = 0xFFFFFF,
            .panel = 0xF3F4F6,
            .text = 0x1B1F24,
            .muted = 0x57606A,
            .working = 0x0B63B6,
            .held = 0xB57F00,
            .scratch = 0x838A93,
            .broken = 0xA3200F,
            .fits = 0x00796B,
            .slow = 0x5B2A86,
            .kinds = {0x0B63B6, 0x6A3FC8, 0x00857A, 0x3F8F12, 0xC0268C, 0x0796C4, 0x7A828C}};
}

Theme darkTheme() {
    return {.ground = 0x16191D,
            .panel = 0x22262C,
            .text = 0xE8EAED,
            .muted = 0xA3ABB5,
            .working = 0x56B4E9,
            .held = 0xF5D547,
            .scratch = 0x747C87,
            .broken = 0xFF6E4A,
            .fits = 0x4FD1B5,
            .slow = 0xB48CFF,
            .kinds = {0x5C9DFF, 0xB48CFF, 0x4FD1B5, 0x8FD94F, 0xFF7AC8, 0x56D4F0, 0x939BA6}};
}

bool isDark(const QPalette& palette) {
    return palette.color(QPalette::Window).lightness() < 128;
}

Theme screenTheme() {
    Theme theme = isDark(QGuiApplication::palette()) ? darkTheme() : lightTheme();
    theme.font = QGuiApplication::font();
    theme.font.setPixelSize(std::clamp(QFontInfo(theme.font).pixelSize() - 1, 10, 12));
    return theme;
}

Theme paperTheme() {
    Theme theme = lightTheme();
    theme.font = QFont("DejaVu Sans");
    theme.font.setPixelSize(10);  // 7.5 points.
    theme.font.setHintingPreference(QFont::PreferNoHinting);
    return theme;
}

}  // namespace fitscope::ui
