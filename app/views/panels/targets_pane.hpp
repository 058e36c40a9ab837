#pragma once

#include "app/views/base/study_pane.hpp"
#include "app/views/base/table_view.hpp"

namespace fitscope::ui {

// The model under each runtime, or on each built-in board. A double click takes that target.
class TargetsPane : public StudyPane {
public:
    enum class Kind : std::uint8_t { Runtimes, Boards };

    TargetsPane(Workspace& workspace, Kind kind);

protected:
    [[nodiscard]] JobLane::Work workFor(const AnalyzerPtr& analyzer,
                                        const Settings& settings) override;

private:
    void present(const std::vector<AnalysisPtr>& analyses, Table table);

    Kind kind_;
    TableView* table_;
    QLabel* remark_;
    std::vector<Target> targets_;
};

}  // namespace fitscope::ui
