#include "core/report/blocks.hpp"

#include "core/base/text.hpp"
#include "core/report/cells.hpp"

namespace fitscope {
namespace {

void dropBlankColumns(Table& table) {
    for (int column = countOf(table.columns) - 1; column >= 0; --column) {
        const auto isBlank = [&](const std::vector<Cell>& row) {
            return row[column].text.empty() || row[column].text == kNoFigure;
        };
        if (std::ranges::all_of(table.rows, isBlank)) {
            table.columns.erase(table.columns.begin() + column);
            for (std::vector<Cell>& row : table.rows) {
                row.erase(row.begin() + column);
            }
        }
    }
}

}  // namespace

std::string CommandBlock::escapedBy(std::string (*escape)(std::string_view)) const {
    std::vector<std::string> safe(lines.size());
    std::ranges::transform(lines, safe.begin(), escape);
    return join(safe, "\n");
}

void Blocks::addHeading(const std::string& heading) {
    if (!heading.empty()) {
        add(HeadingBlock{heading});
    }
}

void Blocks::addTopic(const std::string& heading, const Blocks& content) {
    if (!content.empty()) {
        addHeading(heading);
        add(content);
    }
}

void Blocks::addList(const std::string& heading, std::vector<std::string> items) {
    if (!items.empty()) {
        addHeading(heading);
        add(ListBlock{std::move(items)});
    }
}

void Blocks::addTable(const std::string& heading, Table table, std::size_t mostRows) {
    if (table.rows.empty()) {
        return;
    }
    const int leftOut =
        table.rows.size() > mostRows ? static_cast<int>(table.rows.size() - mostRows) : 0;
    table.rows.resize(table.rows.size() - leftOut);
    dropBlankColumns(table);
    addHeading(heading);
    add(TableBlock{std::move(table)});
    if (leftOut > 0) {
        addText(fmt::format("And {} more.", formatCount(leftOut)), true);
    }
}

void Blocks::addText(const std::string& text, bool muted) {
    if (!text.empty()) {
        add(ParagraphBlock{text, muted});
    }
}

std::string firstLineOf(const Headline& headline) {
    const std::string line = toneCell(headline.tone, headline.first).text;
    return headline.tags.empty() ? line : fmt::format("{} ({})", line, join(headline.tags, ", "));
}

std::string secondLineOf(const Headline& headline) {
    return headline.second + " " + headline.assumption;
}

}  // namespace fitscope
