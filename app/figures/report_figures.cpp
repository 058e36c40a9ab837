#include "app/figures/report_figures.hpp"

#include <algorithm>

#include "app/figures/graph_figure.hpp"
#include "app/figures/graph_geometry.hpp"
#include "app/figures/lifetime_figure.hpp"
#include "app/figures/memory_figure.hpp"
#include "app/figures/sweep_figure.hpp"
#include "app/figures/tile_figure.hpp"

namespace fitscope::ui {
namespace {

constexpr double kPaperLine = 12;
constexpr double kPaperTracks = 270;

Snapshot snapshotFor(const Dossier& dossier, const FigureSpec& spec) {
    Snapshot snapshot = {.request = dossier.request, .variants = dossier.variants};
    if (spec.kind != FigureKind::Comparison) {
        snapshot.variants = {dossier.variants.at(spec.variant)};
    }
    snapshot.arrangement = std::make_shared<const Arrangement>(arrange(snapshot.variants));
    return snapshot;
}

void paintOverview(Canvas& canvas, QRectF area, const Scene& scene) {
    paintGraph(canvas,
               takeTop(area, area.height() - std::min(kPaperTracks, area.height() / 2) - 18),
               scene);
    const OperatorAxis axis(scene, besideGutter(takeTop(area, 18)));
    canvas.text(
        axis.plot(),
        codeLegend(scene.analysis().network(), axis.visible(), detailAt(axis.columnWidth())),
        canvas.theme().muted, Qt::AlignLeft);
    paintMemory(canvas, area, scene, measureFor(scene.analysis()));
}

}  // namespace

QSizeF figureSize(const Dossier& dossier, const FigureSpec& spec, double width) {
    switch (spec.kind) {
        case FigureKind::Overview: {
            const GraphLayout layout = layOutGraph(dossier.variants.at(spec.variant)->network());
            return {width, std::clamp(1.2 * graphHeight(layout, kPaperLine), 110.0, 290.0) +
                               kPaperTracks + 18};
        }
        case FigureKind::Tile:
            return {width, 160};
        case FigureKind::Sweep:
            return {width, 280};
        case FigureKind::Lifetimes:
        case FigureKind::Comparison:
            break;
    }
    return {width, 250};
}

void paintFigure(QPainter& painter, const Dossier& dossier, const FigureSpec& spec, QSizeF size) {
    Canvas canvas(painter, paperTheme());
    const QRectF area({}, size);
    const Analysis& analysis = *dossier.variants.at(spec.variant);
    if (spec.kind == FigureKind::Tile) {
        paintTile(canvas, area, analysis, spec.stage);
        return;
    }
    if (spec.kind == FigureKind::Sweep) {
        paintSweep(canvas, area, analysis, dossier.sweep);
        return;
    }
    const Snapshot snapshot = snapshotFor(dossier, spec);
    const OpRange ops = spec.ops.value_or(OpRange{0, snapshot.arrangement->columnCount - 1});
    const Scene scene = {.snapshot = &snapshot, .span = Span::around(ops.first, ops.last)};
    if (spec.kind == FigureKind::Overview) {
        paintOverview(canvas, area, scene);
    } else if (spec.kind == FigureKind::Lifetimes) {
        paintLifetimes(canvas, area, scene, spec.pool);
    } else {
        paintMemory(canvas, area, scene, Measure::Fast);
    }
}

}  // namespace fitscope::ui
