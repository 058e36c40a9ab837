#include "app/figures/charts/chart.hpp"

#include <QCoreApplication>
#include <QPicture>
#include <array>
#include <cmath>
#include <deque>
#include <future>

#include <qcustomplot.h>

#include "app/state/qt_text.hpp"
#include "core/base/cancel.hpp"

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
    if (chart.unit != Chart::Unit::Size) {
        const double decade = std::pow(10, std::floor(std::log10(least)));
        const std::array steps = {decade, 2 * decade, 5 * decade, 10 * decade};
        step = *std::ranges::lower_bound(steps, least);
    }
    auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    for (int index = 0; index * step <= chart.top - (perPixel * lineHeight / 3); ++index) {
        const double tick = index * step;
        const auto format = chart.unit == Chart::Unit::Magnitude ? formatMagnitude : formatCount;
        const QString number =
            toQt(format(std::llround(tick))) + (chart.unit == Chart::Unit::Decibels ? " dB" : "");
        ticker->addTick(tick, chart.unit == Chart::Unit::Size ? tickText(tick) : number);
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

void replay(QPicture picture, QPainter& painter) {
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
    graph->setPen(series.line);
    if (series.steps) {
        graph->setLineStyle(QCPGraph::lsStepLeft);
        graph->setScatterStyle(QCPScatterStyle(QCPScatterStyle::ssDisc, series.line.color(), 4));
    }
}

// QCustomPlot needs a painter of its own kind, so its strokes are recorded and played back.
QPicture record(const Chart& chart, const Theme& theme, double lineHeight) {
    QCustomPlot plot;
    prepare(plot, theme, chart.plot);
    plot.yAxis->setTicker(valueTicker(chart, lineHeight));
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
    QPicture picture;
    QCPPainter recorder(&picture);
    recorder.setMode(QCPPainter::pmVectorized);
    plot.toPainter(&recorder, qRound(chart.plot.right()) + kOuterMargin,
                   qRound(chart.plot.bottom()) + kOuterMargin);
    recorder.end();
    return picture;
}

// In a drag, most charts are those of the frame before.
QPicture recordOrRecall(const Chart& chart, const Theme& theme, double lineHeight) {
    constexpr std::size_t kMostKept = 6;
    using Look = std::tuple<Chart, QRgb, double>;
    static std::deque<std::pair<Look, QByteArray>> kept;
    const Look look = {chart, theme.ground.rgb(), lineHeight};
    auto known = std::ranges::find_if(kept, [&](const auto& entry) { return entry.first == look; });
    if (known == kept.end()) {
        const QPicture picture = record(chart, theme, lineHeight);
        kept.resize(std::min(kept.size(), kMostKept - 1));
        known = kept.emplace(kept.begin(), look, QByteArray(picture.data(), picture.size()));
    }
    QPicture picture;
    picture.setData(known->second.constData(), static_cast<uint>(known->second.size()));
    return picture;
}

std::stop_token& stopOfThisThread() {
    thread_local std::stop_token stop;
    return stop;
}

QPicture recordOnUiThread(const Chart& chart, const Theme& theme, double lineHeight) {
    constexpr std::chrono::milliseconds kPause(5);
    // It owns all that it needs, as it may run after this thread has given up.
    const auto task = std::make_shared<std::packaged_task<QPicture()>>(
        [=] { return recordOrRecall(chart, theme, lineHeight); });
    std::future<QPicture> picture = task->get_future();
    QMetaObject::invokeMethod(QCoreApplication::instance(), [task] { (*task)(); });
    while (picture.wait_for(kPause) != std::future_status::ready) {
        throwIfStopped(stopOfThisThread());
    }
    return picture.get();
}

}  // namespace

ChartWait::ChartWait(std::stop_token stop) {
    stopOfThisThread() = std::move(stop);
}

ChartWait::~ChartWait() {
    stopOfThisThread() = {};
}

void paintChart(Canvas& canvas, const Chart& chart) {
    if (chart.plot.width() >= 8 && chart.plot.height() >= 8) {
        replay(recordOnUiThread(chart, canvas.theme(), canvas.lineHeight()), canvas.painter());
    }
}

}  // namespace fitscope::ui
