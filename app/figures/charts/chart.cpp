#include "app/figures/charts/chart.hpp"

#include <QPicture>
#include <array>
#include <cmath>

#include <qcustomplot.h>

#include "app/state/qt_text.hpp"

namespace fitscope::ui {
namespace {

// QCustomPlot leaves out a label that would cross its edge.
constexpr int kOuterMargin = 40;

QString tickText(double bytes) {
    return bytes < 1 ? "0" : sizeText(std::llround(bytes)).remove(".00");
}

// Round counts, or sizes in powers of two. The label of a tick at the very top would stick out.
QSharedPointer<QCPAxisTicker> valueTicker(const Chart& chart, double lineHeight) {
    const double perPixel = chart.top / chart.plot.height();
    const double least = std::max({perPixel * lineHeight * 1.1, chart.top / 7, 1.0});
    double step = std::exp2(std::ceil(std::log2(least)));
    if (chart.unit == Chart::Unit::Count) {
        const double decade = std::pow(10, std::floor(std::log10(least)));
        const std::array steps = {decade, 2 * decade, 5 * decade, 10 * decade};
        step = *std::ranges::lower_bound(steps, least);
    }
    auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    for (int index = 0; index * step <= chart.top - (perPixel * lineHeight / 3); ++index) {
        const double tick = index * step;
        ticker->addTick(tick, chart.unit == Chart::Unit::Size
                                  ? tickText(tick)
                                  : toQt(formatCount(std::llround(tick))));
    }
    return ticker;
}

QSharedPointer<QCPAxisTicker> octaveTicker(const Chart& chart) {
    auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    const double octaves = std::log2(chart.right / chart.left);
    const int step = std::max(static_cast<int>(std::ceil(octaves * 70 / chart.plot.width())), 1);
    for (int power = 0; std::exp2(power) < chart.right / std::exp2(0.35 * step); power += step) {
        ticker->addTick(std::exp2(power), tickText(std::exp2(power)));
    }
    return ticker;
}

QSharedPointer<QCPAxisTicker> namedTicker(const QStringList& names, double roomEach, double need) {
    auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    const int step = std::max(static_cast<int>(std::ceil(need / roomEach)), 1);
    for (int index = 0; index < names.size(); index += step) {
        ticker->addTick(index, names[index]);
    }
    return ticker;
}

void prepare(QCustomPlot& plot, const Theme& theme, const QRectF& area) {
    plot.setBackground(Qt::NoBrush);
    plot.axisRect()->setAutoMargins(QCP::msNone);
    // Its zero lies on the last row of pixels, and ours just below it.
    plot.axisRect()->setMargins(
        QMargins(qRound(area.left()), qRound(area.top()) + 1, kOuterMargin, kOuterMargin - 1));
    for (QCPAxis* axis : {plot.xAxis, plot.yAxis}) {
        axis->setBasePen(QPen(theme.scratch, 1));
        axis->setTickPen(QPen(theme.scratch, 1));
        axis->setTickLength(0, 3);
        axis->setSubTicks(false);
        axis->setTickLabelFont(theme.font);
        axis->setTickLabelColor(theme.muted);
        axis->setTickLabelPadding(3);
        axis->grid()->setVisible(false);
    }
}

// QCustomPlot needs a painter of its own kind, so its strokes are recorded and played back.
void replay(QCustomPlot& plot, Canvas& canvas, const QRectF& area) {
    QPicture picture;
    {
        QCPPainter recorder(&picture);
        recorder.setMode(QCPPainter::pmVectorized);
        plot.toPainter(&recorder, qRound(area.right()) + kOuterMargin,
                       qRound(area.bottom()) + kOuterMargin);
    }
    QPainter& painter = canvas.painter();
    painter.save();
    // Playing back scales by the two resolutions, but our units are pixels on every device.
    painter.scale(ratioOf(picture.logicalDpiX(), painter.device()->logicalDpiX()),
                  ratioOf(picture.logicalDpiY(), painter.device()->logicalDpiY()));
    picture.play(&painter);
    painter.restore();
}

void addSeries(QCustomPlot& plot, const Series& series) {
    QCPGraph* graph = plot.addGraph();
    graph->setData(series.x, series.y, true);
    graph->setAdaptiveSampling(false);
    graph->setAntialiased(false);
    graph->setAntialiasedFill(false);
    graph->setPen(series.line);
    graph->setBrush(series.fill);
    if (series.steps) {
        graph->setLineStyle(QCPGraph::lsStepLeft);
        graph->setScatterStyle(QCPScatterStyle(QCPScatterStyle::ssDisc, series.line.color(), 4));
    }
}

bool hasRoom(const QRectF& area) {
    return area.width() >= 8 && area.height() >= 8;
}

}  // namespace

void paintChart(Canvas& canvas, const Chart& chart) {
    if (!hasRoom(chart.plot)) {
        return;
    }
    QCustomPlot plot;
    prepare(plot, canvas.theme(), chart.plot);
    plot.yAxis->setTicker(valueTicker(chart, canvas.lineHeight()));
    plot.yAxis->setRange(0, chart.top);
    plot.xAxis->setTicks(chart.budgetAxis);
    plot.xAxis->setTickLabels(chart.budgetLabels);
    if (chart.budgetAxis) {
        plot.xAxis->setScaleType(QCPAxis::stLogarithmic);
        plot.xAxis->setTicker(octaveTicker(chart));
    }
    plot.xAxis->setRange(chart.left, chart.right);
    for (const Series& series : chart.series) {
        addSeries(plot, series);
    }
    replay(plot, canvas, chart.plot);
}

void paintColourMap(Canvas& canvas, const ColourMap& map) {
    if (!hasRoom(map.plot)) {
        return;
    }
    QCustomPlot plot;
    prepare(plot, canvas.theme(), map.plot);
    const int columns = countOf(map.columns);
    const int rows = countOf(map.rows);
    plot.xAxis->setTicker(namedTicker(map.columns, map.plot.width() / columns,
                                      canvas.widthOf(map.columns.back()) + 6));
    plot.yAxis->setTicker(namedTicker(map.rows, map.plot.height() / rows, canvas.lineHeight() - 2));
    plot.xAxis->setRange(-0.5, columns - 0.5);
    plot.yAxis->setRange(-0.5, rows - 0.5);

    // A map needs two cells each way to have a size, so each of ours is two by two.
    auto* cells = new QCPColorMap(plot.xAxis, plot.yAxis);
    cells->data()->setSize(2 * columns, 2 * rows);
    cells->data()->setRange({-0.25, columns - 0.75}, {-0.25, rows - 0.75});
    for (int row = 0; row < 2 * rows; ++row) {
        for (int column = 0; column < 2 * columns; ++column) {
            cells->data()->setCell(column, row, map.cells[(row / 2 * columns) + (column / 2)]);
        }
    }
    const int last = countOf(map.colours) - 1;
    QCPColorGradient gradient;
    gradient.setLevelCount((last * 100) + 1);
    for (int index = 0; index <= last; ++index) {
        gradient.setColorStopAt(ratioOf(index, last), map.colours[index]);
    }
    cells->setGradient(gradient);
    cells->setDataRange({0, static_cast<double>(last)});
    cells->setInterpolate(false);
    cells->setTightBoundary(false);
    replay(plot, canvas, map.plot);
}

}  // namespace fitscope::ui
