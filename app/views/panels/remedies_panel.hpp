#pragma once

#include "app/views/base/study_pane.hpp"
#include "core/advice/remedies.hpp"

class QScrollArea;

namespace fitscope::ui {

// A card for each change that was planned. It stays as it is while one of them is previewed.
class RemediesPanel : public StudyPane {
public:
    explicit RemediesPanel(Workspace& workspace);

protected:
    [[nodiscard]] Settings question() const override;
    [[nodiscard]] JobLane::Work workFor(const AnalyzerPtr& analyzer,
                                        const Settings& settings) override;

private:
    void present(const Advice& advice);

    QScrollArea* scroller_;
};

}  // namespace fitscope::ui
