#include "app/figures/memory_figure.hpp"

#include <algorithm>
#include <array>

#include "app/figures/charts/chart.hpp"
#include "app/state/qt_text.hpp"

namespace fitscope::ui {
namespace {

// Bars that are nearer than `joinWithin` get no gap between them.
Series outlineOf(const std::vector<Bar>& bars, int part, double top, double joinWithin) {
    Series series;
    for (const Bar& bar : bars) {
        const double value = std::min(static_cast<double>(bar.tops.at(part)), top);
        if (!series.x.empty() && bar.left - series.x.back() < joinWithin) {
            series.y.back() = value;
        } else {
            series.add(bar.left, 0);
            series.add(bar.left, value);
        }
        series.add(bar.right, value);
        series.add(bar.right, 0);
    }
    return series;
}

// `colours` go with the parts, from the lowest. The second variant is only outlined.
void paintBars(Canvas& canvas, Chart chart, const std::vector<std::vector<Bar>>& variants,
               const std::vector<QColor>& colours) {
    const bool compares = variants.size() > 1;
    const int top = countOf(colours) - 1;
    for (int part = top; part >= (compares ? top : 0); --part) {
        chart.series.push_back(outlineOf(variants[0], part, chart.top, 0.5));
        chart.series.back().fill =
            compares ? canvas.theme().tint(canvas.theme().working, 0.6) : colours.at(part);
    }
    if (compares) {
        chart.series.push_back(outlineOf(variants[1], top, chart.top, 2.5));
        chart.series.back().line =
            QPen(canvas.theme().held, 2, Qt::SolidLine, Qt::FlatCap, Qt::MiterJoin);
    }
    paintChart(canvas, chart);
}

Chart chartOver(const QRectF& plot, double top) {
    return {.plot = plot, .left = plot.left(), .right = plot.right(), .top = std::max(top, 4.0)};
}

std::vector<Scene> eachVariant(const Scene& scene) {
    std::vector<Scene> scenes(scene.snapshot->variants.size(), scene);
    for (int variant = 0; variant < countOf(scenes); ++variant) {
        scenes[variant].variant = variant;
    }
    return scenes;
}

// Returns the plot under the heading.
QRectF paintHeading(Canvas& canvas, QRectF area, const Scene& scene, const QString& title,
                    std::vector<LegendEntry> legend) {
    QRectF heading = besideGutter(takeTop(area, canvas.lineHeight() + 6));
    heading.setLeft(canvas.title(heading, title) + 12);
    if (scene.snapshot->compares()) {
        const Theme& theme = canvas.theme();
        legend = {{plain(scene.snapshot->titleOf(0)), theme.tint(theme.working, 0.6)},
                  {plain(scene.snapshot->titleOf(1)), theme.held, LegendEntry::Mark::Outlined}};
    }
    canvas.legend(heading, legend);
    return besideGutter(area).adjusted(0, 0, 0, -6).toRect();
}

// `whole` also colours the part within the budget.
void paintExcess(Canvas& canvas, const Chart& chart, const std::vector<Bar>& bars, Bytes budget,
                 bool whole) {
    const Theme& theme = canvas.theme();
    const double limit = chart.yOf(budget);
    std::vector<double> crosses;
    for (const Bar& bar : bars) {
        if (!bar.broken) {
            continue;
        }
        const QRectF excess(QPointF(bar.left, std::min(chart.yOf(bar.tops.back()), limit - 2)),
                            QPointF(bar.right, limit));
        if (excess.width() < 8) {
            canvas.fill(excess, theme.broken);
        } else {
            canvas.box(excess.adjusted(0, 0, -1, 0), theme.tint(theme.broken, 0.25), theme.broken);
            canvas.hatch(excess, theme.broken);
        }
        if (whole) {
            canvas.fill({excess.bottomLeft(), QPointF(bar.right, chart.plot.bottom())},
                        theme.broken);
        }
        if (crosses.empty() || excess.center().x() - crosses.back() >= 20) {
            crosses.push_back(excess.center().x());
        }
    }
    for (const double x : crosses) {
        canvas.cross({x, std::min((limit + chart.plot.bottom()) / 2, chart.plot.bottom() - 7)});
    }
    std::vector<Bar> tallest = bars;
    std::erase_if(tallest, [](const Bar& bar) { return !bar.broken; });
    std::ranges::stable_sort(tallest, std::greater(),
                             [](const Bar& bar) { return bar.tops.back(); });
    tallest.resize(std::min<std::size_t>(tallest.size(), 3));
    for (const Bar& bar : tallest) {
        const bool cut = static_cast<double>(bar.tops.back()) > chart.top;
        canvas.label({(bar.left + bar.right) / 2, chart.yOf(bar.tops.back()) + (cut ? 16 : -8)},
                     needText(bar.tops.back()), chart.plot, theme.text);
    }
}

void paintBreaks(Canvas& canvas, const Chart& chart, const std::vector<Bar>& bars) {
    for (const Bar& bar : bars) {
        if (static_cast<double>(bar.tops.back()) > chart.top) {
            canvas.fill({bar.left - 0.5, chart.plot.top() + 4, bar.right - bar.left + 1, 3},
                        canvas.theme().ground);
        }
    }
}

// With tiles, at most twice the budget. A budget far above every bar would flatten them, so it is
// left off.
double stageAxisTop(Bytes tallest, const std::optional<Bytes>& budget, bool tiles) {
    const double needed = 1.25 * static_cast<double>(tallest);
    if (!budget || *budget == 0 || *budget / 4 > tallest) {
        return needed;
    }
    const auto line = static_cast<double>(*budget);
    return std::max(tiles ? std::min(needed, 2 * line) : needed, 1.3 * line);
}

Bytes tallestOf(const Plan& plan, Measure measure) {
    Bytes tallest = 0;
    for (const Stage& stage : plan.stages) {
        tallest = std::max(tallest, stackOf(stage, measure).back());
    }
    return tallest;
}

// Only the parts that some stage has.
std::vector<LegendEntry> legendOfParts(const Plan& plan, const std::vector<QColor>& colours) {
    std::vector<LegendEntry> legend;
    for (int part = 0; part < kStageParts; ++part) {
        if (std::ranges::any_of(plan.stages, [&](const Stage& stage) {
                return stage.parts().at(part).bytes > 0;
            })) {
            legend.push_back({toQt(Stage().parts().at(part).name), colours.at(part)});
        }
    }
    return legend;
}

void paintStageTrack(Canvas& canvas, const QRectF& area, const Scene& scene, Measure measure) {
    const Theme& theme = canvas.theme();
    const Analysis& analysis = scene.analysis();
    const Budgets usable = analysis.settings.target.usable();
    std::optional<Bytes> budget = usable.fast;
    QString title =
        analysis.runtime().tiles ? "Fast memory of each stage" : "Memory at each operator";
    std::vector colours = {theme.held, theme.working, theme.scratch, theme.text,
                           theme.tint(theme.text, 0.18)};
    std::vector<LegendEntry> legend = legendOfParts(analysis.plan, colours);
    if (measure != Measure::Fast) {
        const bool traffic = measure == Measure::Traffic;
        budget = traffic ? std::nullopt : usable.slow;
        title = traffic ? "Slow-pool traffic of each stage" : "Slow memory during each stage";
        colours = {theme.scratch, theme.slow};
        legend = {{"written", theme.scratch}, {"read", theme.slow}};
        legend.resize(traffic ? 2 : 0);
    }
    const QRectF plot = paintHeading(canvas, area, scene, title, legend);
    const OperatorAxis axis(scene, plot);
    paintBands(canvas, scene, axis);

    Bytes tallest = 0;
    std::vector<std::vector<Bar>> bars;
    for (const Scene& variant : eachVariant(scene)) {
        bars.push_back(stageBars(variant, plot, measure));
        tallest = std::max(tallest, tallestOf(variant.analysis().plan, measure));
    }
    if (tallest == 0) {
        const bool known = measure == Measure::Fast || analysis.memory.traffic;
        canvas.message(plot, known ? "This plan does not use that memory."
                                   : "This runtime gives no way to know.");
        return;
    }
    const Chart chart = chartOver(
        plot, stageAxisTop(tallest, budget, analysis.runtime().tiles && measure == Measure::Fast));
    paintBars(canvas, chart, bars, colours);
    if (budget && measure == Measure::Fast) {
        paintExcess(canvas, chart, bars[scene.variant], *budget,
                    !scene.snapshot->compares() && analysis.runtime().tiles);
    }
    paintBreaks(canvas, chart, bars[scene.variant]);
    if (budget) {
        const bool above = static_cast<double>(*budget) > chart.top;
        const bool margin = analysis.settings.target.marginPercent > 0;
        paintLimit(canvas, plot, above ? plot.top() - 1 : chart.yOf(*budget),
                   (margin ? "usable " : "budget ") + needText(*budget) + (above ? " ↑" : ""));
    }
    paintFocus(canvas, scene, axis);
}

void labelPeak(Canvas& canvas, const Chart& chart, const Scene& scene) {
    const OperatorAxis axis(scene, chart.plot);
    const Analysis& analysis = scene.analysis();
    const ModelFacts& facts = *analysis.facts;
    if (!axis.visible().holds(facts.peakOperator)) {
        return;
    }
    QString text = analysis.lowerBoundsOnly ? "peak at least " : "peak ";
    if (scene.snapshot->compares()) {
        text.prepend(scene.variant == 0 ? "A: " : "B: ");
    }
    text += sizeText(facts.unscheduledBytes) + " at " +
            plain(analysis.network().operators[facts.peakOperator].type).left(24);
    const QRectF band = axis.bandOf({facts.peakOperator, facts.peakOperator});
    const double half = (canvas.widthOf(text + " →") / 2) + 5;
    const bool onTheLeft = band.left() - (2 * half) > chart.plot.left();
    canvas.label({onTheLeft ? band.left() - half : band.right() + half,
                  chart.yOf(facts.unscheduledBytes) + 2},
                 onTheLeft ? text + " →" : "← " + text, chart.plot, canvas.theme().text);
}

void paintUntiledTrack(Canvas& canvas, const QRectF& area, const Scene& scene) {
    const Theme& theme = canvas.theme();
    std::vector<LegendEntry> legend = {{"skips", theme.held}, {"other tensors", theme.working}};
    legend.resize(scene.analysis().facts->skips.empty() ? 0 : 2);
    const QRectF plot = paintHeading(canvas, area, scene,
                                     "Alive at each operator, without tiling or sharing", legend);
    const OperatorAxis axis(scene, plot);
    paintBands(canvas, scene, axis);
    Bytes peak = 0;
    std::vector<std::vector<Bar>> bars;
    for (const Scene& variant : eachVariant(scene)) {
        bars.push_back(liveBars(variant, plot));
        peak = std::max(peak, variant.analysis().facts->unscheduledBytes);
    }
    const Chart chart = chartOver(plot, 1.12 * static_cast<double>(peak));
    paintBars(canvas, chart, bars, {theme.held, theme.working});
    paintFocus(canvas, scene, axis);
    for (const Scene& variant : eachVariant(scene)) {
        labelPeak(canvas, chart, variant);
    }
    for (const OpId op : axis.visible()) {
        canvas.addSpot({axis.bandOf({op, op}), Item::ofOperator(op)});
    }
}

}  // namespace

void paintMemory(Canvas& canvas, const QRectF& area, const Scene& scene, Measure measure) {
    if (scene.analysis().facts->unscheduledBytes == 0 && scene.analysis().lowerBoundsOnly) {
        canvas.message(area, "No tensor's size is known, so there is nothing to measure yet.");
        return;
    }
    QRectF rest = area;
    paintStageTrack(canvas, takeTop(rest, std::round(area.height() * 0.52)), scene, measure);
    paintUntiledTrack(canvas, rest, scene);
}

void paintLimit(Canvas& canvas, const QRectF& plot, double y, const QString& label) {
    if (y >= plot.top()) {
        canvas.line({plot.left(), y}, {plot.right(), y},
                    QPen(canvas.theme().text, 1, Qt::DashLine));
    }
    // At the right, or else at the left: whichever no earlier label has taken.
    const double level = y - (canvas.lineHeight() / 2) - 1;
    if (!canvas.label({plot.right(), level}, label, plot, canvas.theme().text)) {
        canvas.label({plot.left(), level}, label, plot.adjusted(2, 0, 0, 0), canvas.theme().text);
    }
}

}  // namespace fitscope::ui
