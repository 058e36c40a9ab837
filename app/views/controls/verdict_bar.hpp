#pragma once

#include <array>

#include "app/state/workspace.hpp"
#include "app/views/base/widgets.hpp"

namespace fitscope::ui {

class VerdictCard;

// Whether it fits, in lines of fixed height. A comparison has two verdicts side by side.
class VerdictBar : public QWidget {
    Q_OBJECT

public:
    explicit VerdictBar(Workspace& workspace);

signals:
    void remediesWanted();
    void warningsWanted();

private:
    void refresh();

    Workspace& workspace_;
    std::array<VerdictCard*, 2> cards_;
    QPushButton* nextBroken_;
    QPushButton* remedies_;
    QPushButton* warnings_;
};

}  // namespace fitscope::ui
