#pragma once

#include "app/state/document.hpp"
#include "app/state/workspace.hpp"
#include "app/views/base/notice_bar.hpp"

namespace fitscope::ui {

// Says that the views show something other than the user's model and target, and leads back.
class WhatIfBar : public TonedStrip {
public:
    explicit WhatIfBar(Workspace& workspace);

private:
    void refresh();

    Document& document_;
    LineLabel* text_;
    QPushButton* save_;
    QPushButton* compare_;
};

}  // namespace fitscope::ui
