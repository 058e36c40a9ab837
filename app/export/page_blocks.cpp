#include "app/export/page_blocks.hpp"

#include <QPainter>

#include "app/export/page_table.hpp"
#include "app/export/page_text.hpp"
#include "app/figures/report_figures.hpp"
#include "core/base/encoding.hpp"
#include "core/base/escape.hpp"
#include "core/base/text.hpp"

namespace fitscope::ui {
namespace {

constexpr double kTightGap = 4;
constexpr double kBlockGap = 10;
constexpr double kListIndent = 16;
constexpr double kBoxPadding = 10;
// What a page keeps free beside a figure, for a part's heading and the caption.
constexpr double kRoomAroundFigure = 80;
constexpr std::size_t kLongestInBox = 900;
constexpr PageFont kCodeFont{.pixels = 11, .fixedPitch = true};

Strips spaced(double gap, Strips strips) {
    if (!strips.empty()) {
        strips.front().spaceBefore = gap;
    }
    return strips;
}

// No single line of it is left alone on a page.
Strips paragraphLines(const PageText& text, double width) {
    Strips lines = linesOf(text, width);
    if (lines.size() > 1) {
        lines.front().keepWithNext = true;
        lines[lines.size() - 2].keepWithNext = true;
    }
    return lines;
}

void extend(Strips& strips, const Strips& more) {
    strips.insert(strips.end(), more.begin(), more.end());
}

struct BoxStyle {
    Tone tone = Tone::Neutral;
    double bar = 0;
    bool shaded = false;
};

// Texts that stay together, beside a bar in a tone's colour.
Strips boxOf(const std::vector<PageText>& texts, const BoxStyle& style, double width) {
    const QPointF inset(style.bar + kBoxPadding, style.shaded ? kBoxPadding : 0);
    Strips lines;
    for (PageText text : texts) {
        if (!text.text.empty()) {
            text.text = shortened(text.text, kLongestInBox);
            extend(lines, spaced(2, linesOf(text, width - inset.x() - kBoxPadding)));
        }
    }
    const Strip content = stacked(lines);
    const double height = content.height + (2 * inset.y());
    return spaced(kBlockGap,
                  {{height, layered({filled({0, 0, style.shaded ? width : 0, height}, ink::kPanel),
                                     filled({0, 0, style.bar, height}, ink::of(style.tone)),
                                     shifted(inset, content.draw)})}});
}

class BlockSetter {
public:
    BlockSetter(const Dossier& dossier, QSizeF body) : dossier_(&dossier), body_(body) {}

    Strips operator()(const HeadingBlock& heading) const {
        static constexpr std::array kPixels = {19, 14, 13};
        static constexpr std::array kGaps = {26.0, 16.0, 12.0};
        const std::size_t rank = heading.level - 1;
        Strips strips =
            linesOf({heading.text, {.pixels = kPixels.at(rank), .bold = true}}, width());
        if (rank == 0) {
            strips.push_back({kTightGap, filled({0, 2, width(), 1.2}, ink::kText)});
        }
        for (Strip& strip : strips) {
            strip.keepWithNext = true;
        }
        return spaced(kGaps.at(rank), strips);
    }

    Strips operator()(const ParagraphBlock& paragraph) const {
        const PageFont font = paragraph.muted ? kCaptionFont : kBodyFont;
        Strips strips;
        for (const std::string_view line : split(paragraph.text, '\n')) {
            if (!trimmed(line).empty()) {
                extend(strips,
                       spaced(kTightGap, paragraphLines({std::string(line), font}, width())));
            }
        }
        if (paragraph.text.ends_with(':')) {
            strips.back().keepWithNext = true;
        }
        return strips;
    }

    Strips operator()(const VerdictBlock& verdict) const {
        const Headline& headline = verdict.headline;
        const int pixels = verdict.label.empty() ? 17 : 14;
        return boxOf({{verdict.label, kCaptionFont},
                      {firstLineOf(headline), {.pixels = pixels, .bold = true}, headline.tone},
                      {secondLineOf(headline)},
                      {join(headline.notes, " ")}},
                     {.tone = headline.tone, .bar = 5, .shaded = true}, width());
    }

    Strips operator()(const ListBlock& list) const {
        const Drawing bullet = linesOf({" •"}, kListIndent).front().draw;
        Strips strips;
        for (const std::string& item : list.items) {
            Strips lines = paragraphLines({item}, width() - kListIndent);
            for (Strip& line : lines) {
                line.draw = shifted({kListIndent, 0}, line.draw);
            }
            lines.at(0).draw = layered({bullet, lines.at(0).draw});
            extend(strips, spaced(kTightGap, lines));
        }
        return strips;
    }

    Strips operator()(const TableBlock& table) const {
        return spaced(kBlockGap, tableStrips(table, width()));
    }

    Strips operator()(const FigureBlock& figure) const {
        const QSizeF size = figureSize(*dossier_, figure.spec, width());
        const double scale = std::min(1.0, (body_.height() - kRoomAroundFigure) / size.height());
        const Drawing picture = [dossier = dossier_, spec = figure.spec, size](QPainter& painter) {
            paintFigure(painter, *dossier, spec, size);
        };
        return {
            {.height = size.height() * scale,
             .draw = scaled(scale, picture),
             .spaceBefore = kBlockGap,
             .keepWithNext = true},
            spaced(kTightGap, {stacked(linesOf({figure.caption, kCaptionFont}, width()))}).front()};
    }

    Strips operator()(const CommandBlock& command) const {
        return spaced(kTightGap,
                      paragraphLines({command.escapedBy(escapeControls), kCodeFont}, width()));
    }

    Strips operator()(const RemedyBlock& remedy) const {
        return boxOf({{remedy.title, {.bold = true}},
                      {remedy.verdict.text, kSmallFont, remedy.verdict.tone},
                      {remedy.text, kSmallFont},
                      {remedy.figuresInOneLine(), kCaptionFont},
                      {remedy.options, kCodeFont}},
                     {.tone = remedy.verdict.tone, .bar = 3}, width());
    }

private:
    [[nodiscard]] double width() const { return body_.width(); }

    const Dossier* dossier_;
    QSizeF body_;
};

}  // namespace

Strips stripsOf(const Block& block, const Dossier& dossier, QSizeF body) {
    return std::visit(BlockSetter(dossier, body), block);
}

}  // namespace fitscope::ui
