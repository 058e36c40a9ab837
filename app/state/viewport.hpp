#pragma once

#include <QObject>

#include "app/state/snapshot.hpp"

namespace fitscope::ui {

// The columns that the graph, the bars and the lifetime map all show.
class Viewport : public QObject {
    Q_OBJECT

public:
    [[nodiscard]] Span span() const { return span_; }
    [[nodiscard]] Span whole() const { return Span::around(0, columnCount_ - 1); }

    // A view of the whole stays one.
    void setColumnCount(int count);
    void fit();
    // A factor above 1 zooms in. The column at `anchor` keeps its place.
    void zoom(double factor, double anchor);
    void pan(double columns);
    void centreOn(double column);
    // Pans, and only if none of these columns is in view.
    void reveal(int first, int last);

    // Zooms until these columns fill the view.
    void frame(int first, int last);

    // Groups of operators that stay closed, however far the graph is zoomed in.
    [[nodiscard]] const std::vector<OpRange>& shut() const { return shut_; }
    void setShut(OpRange group, bool shut);
    // The whole of another model.
    void reset();

    // Whether the graph takes the place of the other views.
    [[nodiscard]] bool graphAlone() const { return graphAlone_; }
    void setGraphAlone(bool alone);

signals:
    void graphAloneChanged();
    void changed();

private:
    void moveTo(double begin, double size);

    std::vector<OpRange> shut_;
    bool graphAlone_ = false;
    int columnCount_ = 1;
    Span span_ = Span::around(0, 0);
};

}  // namespace fitscope::ui
