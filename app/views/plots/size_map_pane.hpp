#pragma once

#include "app/views/base/study_pane.hpp"

namespace fitscope::ui {

class SizeMapView;

// Input size against channel width, filled in by several threads. A click previews a variant.
class SizeMapPane : public StudyPane {
public:
    explicit SizeMapPane(Workspace& workspace);

protected:
    [[nodiscard]] Settings question() const override;
    [[nodiscard]] JobLane::Work workFor(const AnalyzerPtr& analyzer,
                                        const Settings& settings) override;

private:
    SizeMapView* view_;
    QLabel* note_;
};

}  // namespace fitscope::ui
