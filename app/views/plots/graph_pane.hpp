#pragma once

#include "app/state/workspace.hpp"
#include "app/views/base/widgets.hpp"

class QComboBox;
class QLineEdit;

namespace fitscope::ui {

inline constexpr double kZoomStep = 1.6;

// The graph with its search, zoom buttons, legend and minimap.
class GraphPane : public QWidget {
public:
    explicit GraphPane(Workspace& workspace);

    void focusSearch();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void refresh();
    // The end of the selected tensor's edge that is out of view, if one is.
    [[nodiscard]] std::optional<OpId> farEnd() const;

    Workspace& workspace_;
    QLineEdit* search_;
    LineLabel* hitCount_;
    LineLabel* legend_;
    QPushButton* farEnd_;
    QComboBox* variant_;
};

}  // namespace fitscope::ui
