#pragma once

#include <QColor>
#include <QFont>
#include <QPalette>
#include <array>

#include "core/layout/kinds.hpp"
#include "core/report/sentences.hpp"

namespace fitscope::ui {

// Every mark has 3:1 contrast on both grounds, and the colours that are stacked stay apart under
// the common kinds of colour blindness.
struct Theme {
    QColor ground;
    QColor panel;
    QColor text;
    QColor muted;
    QColor working;  // Also variant A.
    QColor held;     // Also skips, variant B and caution.
    QColor scratch;  // Also edges.
    QColor broken;
    QColor fits;
    QColor slow;
    std::array<QColor, kOperatorKinds> kinds;  // None is near the colours of trouble.
    QFont font = {};                           // For figures, in pixels.

    [[nodiscard]] QColor colourOf(Tone tone) const;
    [[nodiscard]] QColor colourOf(OperatorKind kind) const {
        return kinds.at(static_cast<std::size_t>(kind));
    }
    // For a stage that is broken or at risk.
    [[nodiscard]] QColor troubleColour(const Stage& stage) const {
        return stage.fits ? held : broken;
    }
    // The ground with a share of `colour` in it. It is opaque, which every medium draws alike.
    [[nodiscard]] QColor tint(const QColor& colour, double share) const;
    [[nodiscard]] QColor rule() const { return tint(scratch, 0.35); }
    [[nodiscard]] QPalette palette() const;
};

[[nodiscard]] Theme lightTheme();
[[nodiscard]] Theme darkTheme();
[[nodiscard]] bool isDark(const QPalette& palette);
// The one that goes with the application's palette and font.
[[nodiscard]] Theme screenTheme();
[[nodiscard]] Theme paperTheme();

}  // namespace fitscope::ui
