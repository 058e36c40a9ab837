#pragma once

#include <stop_token>

#include "app/figures/canvas.hpp"

// Axes and curves, drawn by QCustomPlot on any painter.
namespace fitscope::ui {

// Its points lie inside the chart's ranges, by rising x.
struct Series {
    QList<double> x = {};
    QList<double> y = {};
    QPen line = Qt::NoPen;
    bool steps = false;  // Each value holds until the next point, which gets a dot.

    bool operator==(const Series&) const = default;
    void add(double atX, double value) {
        x.append(atX);
        y.append(value);
    }
};

struct Chart {
    enum class Unit : std::uint8_t { Size, Count, Magnitude, Decibels };

    QRectF plot;  // Tick labels go outside it.
    double left = 0;
    double right = 1;
    double top = 1;  // The value axis starts at zero.
    Unit unit = Unit::Size;
    bool budgetAxis = false;  // x is a size on a log scale.
    bool budgetLabels = false;
    std::vector<Series> series = {};

    bool operator==(const Chart&) const = default;

    [[nodiscard]] double yOf(Bytes value) const {
        return plot.bottom() - (plot.height() * std::min(static_cast<double>(value) / top, 1.0));
    }
};

// QCustomPlot is a widget, so another thread has the UI thread draw its charts, and waits. While
// one of these lives, that wait ends in Cancelled once `stop` is set.
class ChartWait {
public:
    explicit ChartWait(std::stop_token stop);
    ~ChartWait();
    ChartWait(const ChartWait&) = delete;
    ChartWait& operator=(const ChartWait&) = delete;
};

void paintChart(Canvas& canvas, const Chart& chart);

}  // namespace fitscope::ui
