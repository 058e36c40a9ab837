#pragma once

#include <QComboBox>
#include <functional>
#include <optional>

#include "core/run/inputs.hpp"

class QLabel;

namespace fitscope::ui {

// The real values of black and white in an image.
class RangePicker : public QComboBox {
public:
    using Chosen = std::function<void(const std::optional<PixelRange>&)>;

    // `unset` says what holds when none is chosen.
    RangePicker(const QString& name, const QString& unset, const Chosen& chosen);

    [[nodiscard]] QLabel* caption();
    void showRange(const std::optional<PixelRange>& range);

private:
    std::vector<std::optional<PixelRange>> ranges_ = {std::nullopt};
};

}  // namespace fitscope::ui
