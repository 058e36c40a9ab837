#pragma once

#include <vector>

#include "app/figures/scene.hpp"

namespace fitscope::ui {

// From this width on, a column can hold a letter.
inline constexpr double kLetterWidth = 9.5;

// Which of a variant's groups show as one box, and which as a bracket over what is in them. A
// group opens once there is room to read its parts, unless the user has closed it.
struct OpenGroups {
    OpenGroups(const Scene& scene, const OperatorAxis& axis);

    std::vector<const GraphGroup*> boxes;  // Rising.
    std::vector<const GraphGroup*> outer;  // Open, in view and in no other.
    std::vector<const GraphGroup*> inner;  // Open, in view, in another and with none open inside.

    [[nodiscard]] std::vector<OpRange> closedRanges() const;
};

// Takes a strip off the top of `plot` for each level of open groups.
void paintBrackets(Canvas& canvas, const Scene& scene, const OpenGroups& groups, QRectF& plot);
// Its title, its size, and a stripe for each operator in the colour of its kind.
void paintGroupBox(Canvas& canvas, const Scene& scene, const GraphGroup& group, const QRectF& box,
                   const QPen& border);

}  // namespace fitscope::ui
