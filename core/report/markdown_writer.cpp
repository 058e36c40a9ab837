#include "core/report/markdown_writer.hpp"

#include "core/base/escape.hpp"
#include "core/base/text.hpp"

namespace fitscope {
namespace {

// The fence is longer than any run of backticks in the code.
std::string fenced(const CommandBlock& command) {
    const std::string code = command.escapedBy(escapeControls);
    std::string fence = "```";
    while (mentions(code, fence)) {
        fence += fence;
    }
    return fmt::format("{0}{1}\n{2}\n{0}", fence, command.language, code);
}

std::string markdownRow(const std::vector<std::string>& cells) {
    return fmt::format("| {} |", join(cells, " | "));
}

std::string paragraphs(std::vector<std::string> parts) {
    std::erase(parts, "");
    return join(parts, "\n\n");
}

struct MarkdownOfBlock {
    std::function<std::string(const FigureSpec&)> linkTo;

    std::string operator()(const HeadingBlock& heading) const {
        return std::string(heading.level + 1, '#') + " " + escapeMarkdown(heading.text);
    }

    std::string operator()(const ParagraphBlock& paragraph) const {
        std::vector<std::string> lines;
        for (const std::string_view line : split(paragraph.text, '\n')) {
            lines.push_back(escapeMarkdown(replaceAll(std::string(line), "\t", " ")));
        }
        return paragraphs(lines);
    }

    std::string operator()(const VerdictBlock& verdict) const {
        const std::string label =
            verdict.label.empty() ? "" : fmt::format("> {}\n>\n", escapeMarkdown(verdict.label));
        std::string text =
            fmt::format("{}> **{}**\n>\n> {}", label, escapeMarkdown(firstLineOf(verdict.headline)),
                        escapeMarkdown(secondLineOf(verdict.headline)));
        for (const std::string& note : verdict.headline.notes) {
            text += "\n>\n> " + escapeMarkdown(note);
        }
        return text;
    }

    std::string operator()(const ListBlock& list) const {
        std::vector<std::string> lines;
        lines.reserve(list.items.size());
        for (const std::string& item : list.items) {
            lines.push_back("- " + escapeMarkdown(item));
        }
        return join(lines, "\n");
    }

    std::string operator()(const TableBlock& block) const {
        std::vector<std::string> cells;
        std::vector<std::string> rules;
        for (const Column& column : block.table.columns) {
            cells.push_back(escapeMarkdown(column.title));
            rules.emplace_back(column.kind == ColumnKind::Text ? "---" : "---:");
        }
        std::vector<std::string> lines = {markdownRow(cells), markdownRow(rules)};
        for (const std::vector<Cell>& row : block.table.rows) {
            std::ranges::transform(row, cells.begin(), escapeMarkdown, &Cell::text);
            lines.push_back(markdownRow(cells));
        }
        return join(lines, "\n");
    }

    std::string operator()(const FigureBlock& figure) const {
        return fmt::format("![{0}]({1})\n\n*{0}*", escapeMarkdown(figure.caption),
                           linkTo(figure.spec));
    }

    std::string operator()(const CommandBlock& command) const { return fenced(command); }

    std::string operator()(const RemedyBlock& remedy) const {
        return paragraphs({(*this)(HeadingBlock{remedy.title, 3}),
                           escapeMarkdown(remedy.verdict.text), escapeMarkdown(remedy.text),
                           escapeMarkdown(remedy.figuresInOneLine()),
                           remedy.options.empty() ? "" : fenced({{remedy.options}})});
    }
};

}  // namespace

std::string toMarkdown(const Report& report,
                       const std::function<std::string(const FigureSpec&)>& linkTo) {
    const MarkdownOfBlock markdownOf{linkTo};
    std::vector<std::string> parts = {"# " + escapeMarkdown(report.title + ": " + report.subject)};
    if (!report.byline.empty()) {
        parts.push_back(markdownOf(ParagraphBlock{report.byline}));
    }
    for (const ReportPart& part : report.parts) {
        parts.push_back(markdownOf(HeadingBlock{part.title, 1}));
        for (const Block& block : part.blocks) {
            parts.push_back(std::visit(markdownOf, block));
        }
    }
    parts.push_back(fmt::format("Made by {}.\n", escapeMarkdown(report.maker)));
    return paragraphs(parts);
}

}  // namespace fitscope
