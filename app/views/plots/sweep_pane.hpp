#pragma once

#include "app/views/base/study_pane.hpp"

namespace fitscope::ui {

class SweepView;

// The plan at a ladder of budgets. A click sets the budget.
class SweepPane : public StudyPane {
public:
    explicit SweepPane(Workspace& workspace);

protected:
    [[nodiscard]] JobLane::Work workFor(const AnalyzerPtr& analyzer,
                                        const Settings& settings) override;

private:
    SweepView* view_;
};

}  // namespace fitscope::ui
