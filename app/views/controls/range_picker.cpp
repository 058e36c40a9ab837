#include "app/views/controls/range_picker.hpp"

#include <algorithm>

#include "app/views/base/widgets.hpp"
#include "core/base/ranges.hpp"

namespace fitscope::ui {

RangePicker::RangePicker(const QString& name, const QString& unset, const Chosen& chosen) {
    setNames(this, name, "The range of an image's pixels");
    addItem(unset);
    for (const PixelRange& range : {PixelRange{0, 1}, PixelRange{-1, 1}, PixelRange{0, 255}}) {
        showRange(range);
    }
    showRange({});
    connect(this, &QComboBox::activated, this,
            [this, chosen](int index) { chosen(ranges_.at(index)); });
}

QLabel* RangePicker::caption() {
    return makeCaption("Pixels span", this, "The values of black and white in an image.");
}

void RangePicker::showRange(const std::optional<PixelRange>& range) {
    if (range && !contains(ranges_, range)) {
        ranges_.push_back(range);
        addItem(QString("%1 to %2").arg(range->black).arg(range->white).replace('-', "−"));
    }
    setCurrentIndex(static_cast<int>(std::ranges::find(ranges_, range) - ranges_.begin()));
}

}  // namespace fitscope::ui
