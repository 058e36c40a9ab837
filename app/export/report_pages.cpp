#include "app/export/report_pages.hpp"

#include <span>

#include "app/export/page_blocks.hpp"
#include "app/export/page_text.hpp"
#include "core/base/encoding.hpp"

namespace fitscope::ui {
namespace {

constexpr PageFont kTitleFont{.pixels = 24, .bold = true};
constexpr PageFont kSubjectFont{.pixels = 14, .colour = ink::kMuted};
constexpr PageFont kFooterFont{.pixels = 10, .colour = ink::kMuted};
constexpr double kFooterDrop = 20;
constexpr std::size_t kLongestSubject = 72;

Strips blockStrips(std::span<const Block> blocks, const Dossier& dossier, QSizeF body,
                   Strips strips) {
    for (const Block& block : blocks) {
        std::ranges::move(stripsOf(block, dossier, body), std::back_inserter(strips));
    }
    return strips;
}

// Under the report's title, not under its own. A reviewer reads one page, so a decision that is a
// little too long is set a little smaller. If that is not enough, its last topics run on.
Strips decisionStrips(const Report& report, const Dossier& dossier, QSizeF body) {
    constexpr int kSmallestPercent = 85;  // Its small print is then 7 pt.
    const std::span<const Block> all(report.parts.front().blocks);
    const auto setAt = [&](std::span<const Block> blocks, double scale) {
        Strips head = {stacked(linesOf({shortened(report.title, 2 * kLongestSubject), kTitleFont},
                                       body.width() / scale))};
        for (const std::string& line : {report.subject, report.byline}) {
            if (!line.empty()) {
                head.push_back(stacked(linesOf({shortened(line, 2 * kLongestSubject), kSubjectFont},
                                               body.width() / scale)));
            }
        }
        return stacked(blockStrips(blocks, dossier, body / scale, head));
    };
    for (std::size_t count = all.size(); count > 0; --count) {
        for (int percent = 100;
             percent >= kSmallestPercent &&
             (count == all.size() || std::holds_alternative<HeadingBlock>(all[count]));
             percent -= 3) {
            const double scale = percent / 100.0;
            if (const Strip whole = setAt(all.first(count), scale);
                whole.height * scale <= body.height()) {
                return blockStrips(all.subspan(count), dossier, body,
                                   {{whole.height * scale, scaled(scale, whole.draw)}});
            }
        }
    }
    return blockStrips(all, dossier, body, {setAt({}, 1)});
}

void addFooters(std::vector<Page>& pages, const Report& report) {
    for (std::size_t at = 0; at < pages.size(); ++at) {
        const QRectF body = pages[at].body();
        const PageText model{shortened(report.subject, kLongestSubject), kFooterFont};
        const PageText place{
            .text = fmt::format("{} · page {} of {}", report.maker, at + 1, pages.size()),
            .font = kFooterFont,
            .flushRight = true};
        const QPointF origin = body.bottomLeft() + QPointF(0, kFooterDrop);
        pages[at].drawings.push_back(
            shifted(origin, filled({0, -4, body.width(), 0.6}, ink::kRule)));
        pages[at].drawings.push_back(
            shifted(origin, stacked(linesOf(model, body.width() - widthOf(place))).draw));
        pages[at].drawings.push_back(shifted(origin, stacked(linesOf(place, body.width())).draw));
    }
}

}  // namespace

std::vector<Page> layOutReport(const Report& report, const Dossier& dossier, QSizeF portraitSize) {
    const QSizeF body = Page{portraitSize}.body().size();
    Strips strips = decisionStrips(report, dossier, body);
    for (const ReportPart& part : std::span(report.parts).subspan(1)) {
        std::ranges::move(blockStrips(part.blocks, dossier, body,
                                      stripsOf(HeadingBlock{part.title, 1}, dossier, body)),
                          std::back_inserter(strips));
    }
    std::vector<Page> pages = paginate(strips, portraitSize);
    addFooters(pages, report);
    return pages;
}

}  // namespace fitscope::ui
