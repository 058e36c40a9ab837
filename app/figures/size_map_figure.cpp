#include "app/figures/size_map_figure.hpp"

#include <array>

#include "app/figures/charts/chart.hpp"
#include "app/state/qt_text.hpp"

namespace fitscope::ui {
namespace {

struct CellClass {
    const char* glyph;
    const char* meaning;
    const char* hedged;  // For a runtime that can only say "may fit".
    QColor Theme::* colour;
};

// In the order of Verdict, then a cell that cannot be built and one that is not planned yet.
constexpr std::array<CellClass, 6> kCellClasses = {{
    {"✓", "fits in fast memory", "may fit on chip", &Theme::fits},
    {"◆", "needs the slow pool", "may fit with external RAM", &Theme::slow},
    {"✕", "does not fit", nullptr, &Theme::broken},
    {"?", "cannot tell", "at risk", &Theme::held},
    {"–", "cannot be built", nullptr, &Theme::panel},
    {"", "not planned yet", nullptr, &Theme::ground},
}};
constexpr int kUnbuilt = 4;
constexpr int kUnplanned = 5;
constexpr double kCellTint = 0.36;

int classOf(const std::optional<SizeCell>& cell) {
    if (!cell) {
        return kUnplanned;
    }
    return cell->verdict ? static_cast<int>(*cell->verdict) : kUnbuilt;
}

QString meaningIn(const SizeMap& map, int kind) {
    const CellClass& entry = kCellClasses.at(kind);
    const bool hedges = runtimeOf(map.settings.target.runtime).certainty == Certainty::Bounds;
    return hedges && entry.hedged != nullptr ? entry.hedged : entry.meaning;
}

QString columnTitle(const SizeMap& map, int column) {
    return toQt(formatShape({map.sizes[column][kRows], map.sizes[column][kColumns]}, "×"));
}

QString cellNote(const SizeMapCells& sizes, int index) {
    const std::optional<SizeCell>& cell = sizes.cells[index];
    QString note = sizes.titleOf(index) + ": " + meaningIn(sizes.map, classOf(cell));
    if (!cell) {
        return note;
    }
    return note + "\n" +
           (cell->verdict ? "Unscheduled peak " + sizeText(cell->unscheduledBytes)
                          : plain(cell->problem));
}

ColourMap colourMapOf(const Theme& theme, const QRectF& plot, const SizeMapCells& sizes) {
    ColourMap map = {.plot = plot};
    for (int column = 0; column < sizes.columns(); ++column) {
        map.columns << columnTitle(sizes.map, column);
    }
    for (const double width : sizes.map.widths) {
        map.rows << "×" + QString::number(width);
    }
    for (const CellClass& kind : kCellClasses) {
        map.colours.push_back(theme.tint(theme.*kind.colour, kCellTint));
    }
    for (const std::optional<SizeCell>& cell : sizes.cells) {
        map.cells.push_back(classOf(cell));
    }
    return map;
}

}  // namespace

QString SizeMapCells::titleOf(int cell) const {
    return "input " + columnTitle(map, cell % columns()) + ", width " +
           QString::number(map.widths[cell / columns()]);
}

void paintSizeMap(Canvas& canvas, const QRectF& area, const SizeMapCells& sizes, int marked) {
    const Theme& theme = canvas.theme();
    QRectF plot = besideGutter(area).adjusted(0, 0, 0, -std::round(canvas.lineHeight()) - 10);
    QRectF heading = takeTop(plot, std::round(canvas.lineHeight()) + 8);
    heading.setLeft(canvas.title(heading, "Width against input size, under " +
                                              toQt(sizes.map.settings.target.runtime)) +
                    12);
    const ColourMap map = colourMapOf(theme, plot, sizes);
    paintColourMap(canvas, map);
    std::vector<LegendEntry> legend;
    for (int kind = 0; kind < kUnplanned; ++kind) {
        if (contains(map.cells, kind)) {
            const CellClass& entry = kCellClasses.at(kind);
            legend.push_back(
                {QString(entry.glyph) + " " + meaningIn(sizes.map, kind), map.colours[kind]});
        }
    }
    canvas.legend(heading, legend);

    const int columns = sizes.columns();
    const QSizeF size(plot.width() / columns, plot.height() / sizes.rows());
    const auto rectOf = [&](int cell) {
        const int row = cell / columns;
        return QRectF({plot.left() + (cell % columns * size.width()),
                       plot.bottom() - ((row + 1) * size.height())},
                      size);
    };
    const auto frontier = [&](int a, int b) {
        return map.cells[a] != map.cells[b] && std::max(map.cells[a], map.cells[b]) < kUnbuilt;
    };
    const int here = (sizes.map.row * columns) + sizes.map.column;
    for (int cell = 0; cell < countOf(map.cells); ++cell) {
        const QRectF rect = rectOf(cell);
        const QString glyph = kCellClasses.at(map.cells[cell]).glyph;
        const bool roomy = canvas.widthOf(glyph + " you are here") + 12 < rect.width();
        canvas.text(rect, cell == here ? glyph + (roomy ? " you are here" : " here") : glyph,
                    theme.text);
        if (cell % columns + 1 < columns && frontier(cell, cell + 1)) {
            canvas.line(rect.topRight(), rect.bottomRight(), QPen(theme.muted, 2));
        }
        if (cell + columns < countOf(map.cells) && frontier(cell, cell + columns)) {
            canvas.line(rect.topLeft(), rect.topRight(), QPen(theme.muted, 2));
        }
        canvas.addSpot({rect, {}, cellNote(sizes, cell)});
    }
    canvas.box(rectOf(here).adjusted(1, 1, -2, -2), Qt::NoBrush, QPen(theme.text, 1, Qt::DashLine));
    if (marked != kNone) {
        canvas.box(rectOf(marked).adjusted(1, 1, -1, -1), Qt::NoBrush, QPen(theme.text, 2));
    }
}

}  // namespace fitscope::ui
