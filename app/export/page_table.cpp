#include "app/export/page_table.hpp"

#include <numeric>

#include "app/export/page_text.hpp"
#include "core/base/encoding.hpp"

namespace fitscope::ui {
namespace {

constexpr double kCellPaddingX = 8;
constexpr double kCellPaddingY = 3;
constexpr double kRuleThickness = 0.6;
constexpr double kLabelColumnWidth = 112;
// A table of up to this many rows stays on one page.
constexpr std::size_t kShortTable = 8;
// So that no row outgrows a page.
constexpr std::size_t kLongestCell = 300;

using RowTexts = std::vector<PageText>;

PageText cellText(const Column& column, const Cell& cell, PageFont font) {
    font.bold = font.bold || cell.tone == Tone::Broken;
    return {shortened(cell.text, kLongestCell), font, cell.tone, column.kind != ColumnKind::Text};
}

std::vector<RowTexts> rowTexts(const TableBlock& block) {
    const std::vector<Column>& columns = block.table.columns;
    std::vector<RowTexts> rows;
    if (block.headed) {
        RowTexts& titles = rows.emplace_back();
        for (const Column& column : columns) {
            titles.push_back(
                cellText(column, {column.title},
                         {.pixels = kSmallFont.pixels, .bold = true, .colour = ink::kMuted}));
        }
    }
    for (const std::vector<Cell>& cells : block.table.rows) {
        RowTexts& texts = rows.emplace_back();
        for (std::size_t at = 0; at < cells.size(); ++at) {
            const bool isLabel = at == 0 && !block.headed;
            texts.push_back(cellText(columns[at], cells[at], isLabel ? kCaptionFont : kSmallFont));
        }
    }
    return rows;
}

// Spare room is shared out. Where there is too little, the widest columns wrap.
std::vector<double> fittedWidths(const TableBlock& block, const std::vector<RowTexts>& rows,
                                 double room) {
    std::vector<double> widths(block.table.columns.size(), 0);
    for (const RowTexts& row : rows) {
        for (std::size_t at = 0; at < row.size(); ++at) {
            widths[at] =
                std::max(widths[at], std::min(widthOf(row[at]) + (2 * kCellPaddingX), room));
        }
    }
    if (!block.headed && widths.size() == 2) {
        const double labels = std::clamp(widths.front(), kLabelColumnWidth, room / 2);
        return {labels, room - labels};
    }
    double spare = room - std::reduce(widths.begin(), widths.end());
    while (spare < 0) {
        *std::ranges::max_element(widths) -= 1;
        spare += 1;
    }
    // Figures in a first column stay at the table's edge.
    const int first =
        widths.size() > 1 && block.table.columns.front().kind != ColumnKind::Text ? 1 : 0;
    for (int at = first; at < countOf(widths); ++at) {
        widths[at] += spare / (countOf(widths) - first);
    }
    return widths;
}

Strip rowStrip(const RowTexts& texts, const std::vector<double>& widths, bool isHeader) {
    std::vector<Drawing> drawings;
    double left = 0;
    double height = 0;
    for (std::size_t at = 0; at < texts.size(); ++at) {
        const Strip cell = stacked(linesOf(texts[at], widths[at] - (2 * kCellPaddingX)));
        drawings.push_back(shifted({left + kCellPaddingX, kCellPaddingY}, cell.draw));
        height = std::max(height, cell.height + (2 * kCellPaddingY));
        left += widths[at];
    }
    if (isHeader) {
        drawings.insert(drawings.begin(), filled({0, 0, left, height}, ink::kPanel));
    }
    drawings.push_back(filled({0, height - kRuleThickness, left, kRuleThickness}, ink::kRule));
    return {height, layered(std::move(drawings))};
}

}  // namespace

Strips tableStrips(const TableBlock& block, double width) {
    const std::vector<RowTexts> rows = rowTexts(block);
    const std::vector<double> widths = fittedWidths(block, rows, width);
    Strips strips;
    for (std::size_t at = 0; at < rows.size(); ++at) {
        Strip strip = rowStrip(rows[at], widths, block.headed && at == 0);
        const bool nearAnEnd = at < 2 || at + 2 == rows.size();
        strip.keepWithNext = at + 1 < rows.size() && (nearAnEnd || rows.size() <= kShortTable);
        if (block.headed && at > 0) {
            strip.headerHeight = strips.front().height;
            strip.drawHeader = strips.front().draw;
        }
        strip.height += at + 1 == rows.size() ? kCellPaddingY : 0;
        strips.push_back(std::move(strip));
    }
    return strips;
}

}  // namespace fitscope::ui
