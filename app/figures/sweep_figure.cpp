#include "app/figures/sweep_figure.hpp"

#include <algorithm>

#include "app/figures/charts/chart.hpp"
#include "app/state/qt_text.hpp"
#include "core/base/text.hpp"

namespace fitscope::ui {
namespace {

struct SweepTrack {
    QString title;
    Chart::Unit unit;
    QColor colour;
    std::optional<std::int64_t> (*value)(const SweepPoint&);
};

std::optional<Bytes> trafficOf(const SweepPoint& point) {
    const std::optional<Traffic>& traffic = point.memory.traffic;
    return traffic ? std::optional(traffic->written + traffic->read) : std::nullopt;
}

bool misses(const SweepPoint& point) {
    return point.verdict == Verdict::DoesNotFit;
}

// Each point speaks for the budgets up to the next.
QRectF stretchOf(const BudgetScale& scale, const QRectF& plot,
                 const std::vector<SweepPoint>& points, int index) {
    const double right =
        index + 1 < countOf(points) ? scale.xOf(points[index + 1].budget) : scale.right;
    return {QPointF(scale.xOf(points[index].budget), plot.top()), QPointF(right, plot.bottom())};
}

void paintSweepTrack(Canvas& canvas, Chart chart, const BudgetScale& scale, const SweepTrack& track,
                     const std::vector<SweepPoint>& points) {
    const Theme& theme = canvas.theme();
    Series series = {.line = QPen(track.colour, 2), .steps = true};
    for (int index = 0; index < countOf(points); ++index) {
        const SweepPoint& point = points[index];
        if (misses(point)) {
            canvas.hatch(stretchOf(scale, chart.plot, points, index),
                         theme.tint(theme.broken, 0.3));
        } else if (point.verdict == Verdict::CannotTell) {
            canvas.fill(stretchOf(scale, chart.plot, points, index), theme.tint(theme.held, 0.15));
        }
        if (const std::optional<std::int64_t> value = track.value(point)) {
            series.add(static_cast<double>(point.budget), static_cast<double>(*value));
            chart.top = std::max(chart.top, 1.15 * static_cast<double>(*value));
        }
    }
    if (series.x.empty()) {
        canvas.label(chart.plot.center(), "This runtime gives no way to know.", chart.plot,
                     theme.muted);
    }
    chart.unit = track.unit;
    chart.series = {series};
    paintChart(canvas, chart);
}

QString missText(const SweepPoint& point) {
    if (!point.flashFailure) {
        return "does not fit";
    }
    return point.ramSuffices ? "flash is too small" : "RAM and flash are too small";
}

QString sweepNote(const SweepPoint& point) {
    QString verdict = point.memory.bounds ? "may fit" : "fits";
    if (misses(point)) {
        verdict = missText(point);
    }

    if (point.verdict == Verdict::CannotTell) {
        verdict = "cannot tell";
    }
    return needText(point.budget) + ": " + verdict + "\n" +
           toQt(counted(point.stages, "stage") + "\nSlow memory " +
                formatSize(point.memory.slow, "not known") + "\nTraffic " +
                formatSize(trafficOf(point), "not known"));
}

}  // namespace

BudgetScale paintSweep(Canvas& canvas, const QRectF& area, const Analysis& analysis,
                       const std::vector<SweepPoint>& points) {
    const Theme& theme = canvas.theme();
    if (points.size() < 2) {
        canvas.message(area, "There is no range of budgets to plan.");
        return {};
    }
    const double line = std::round(canvas.lineHeight());
    QRectF plots = besideGutter(area).adjusted(0, 0, 0, -line - 2);
    const BudgetScale scale = {{std::max<Bytes>(points.front().budget, 1), points.back().budget},
                               plots.left(),
                               plots.right()};
    const QRectF markRow = takeTop(plots, line + 4);
    const QRectF whole = plots;
    const std::array<SweepTrack, 3> tracks = {{
        {"Slow memory", Chart::Unit::Size, theme.slow,
         [](const SweepPoint& point) { return point.memory.slow; }},
        {"Traffic per inference", Chart::Unit::Size, theme.working, trafficOf},
        {"Stages", Chart::Unit::Count, theme.muted,
         [](const SweepPoint& point) { return std::optional<std::int64_t>(point.stages); }},
    }};
    for (const SweepTrack& track : tracks) {
        const QRectF plot = takeTop(plots, std::floor(whole.height() / 3)).adjusted(0, 2, 0, -8);
        paintSweepTrack(canvas,
                        {.plot = plot,
                         .left = static_cast<double>(scale.range.begin),
                         .right = static_cast<double>(scale.range.end),
                         .budgetAxis = true,
                         .budgetLabels = &track == &tracks.back()},
                        scale, track, points);
        canvas.label(plot.topRight(), track.title, plot, theme.text);
    }
    const auto upright = [&](Bytes budget, const QString& text, const QPen& pen) {
        if (budget >= scale.range.begin && budget <= scale.range.end) {
            const double x = std::round(scale.xOf(budget));
            canvas.line({x, whole.top()}, {x, whole.bottom() - 8}, pen);
            canvas.label({x, markRow.center().y()}, text, markRow, pen.color());
        }
    };
    if (const std::optional<Bytes>& budget = analysis.settings.target.budgets.fast) {
        upright(*budget, "budget " + needText(*budget), QPen(theme.text, 2));
    }
    for (const BudgetMark& mark : budgetMarks(analysis)) {
        upright(mark.budget, mark.label(), QPen(theme.muted, 1, Qt::DashLine));
    }
    QString earlier;
    for (const SweepPoint& point : points) {
        QString text = point.verdict == Verdict::CannotTell ? "? cannot tell" : "";
        text = misses(point) ? "✕ " + missText(point) : text;
        if (std::exchange(earlier, text) != text && !text.isEmpty()) {
            const QRectF room(QPointF(scale.xOf(point.budget) + 3, whole.top()),
                              whole.bottomRight() - QPointF(0, 11));
            canvas.label(room.bottomLeft(), text, room, theme.text);
        }
    }

    canvas.title({area.left() + 4, markRow.top(), kGutter - 4, markRow.height()},
                 toQt(analysis.settings.target.runtime));
    for (int index = 0; index < countOf(points); ++index) {
        canvas.addSpot({stretchOf(scale, whole, points, index), {}, sweepNote(points[index])});
    }
    return scale;
}

}  // namespace fitscope::ui
