#include "app/export/report_pages.hpp"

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

// A reviewer reads one page, so a decision that is a little too long is set a little smaller.
Strips onOnePage(const Strips& strips, double pageHeight) {
    constexpr double kSmallestScale = 0.85;  // Its small print is then 7 pt.
    const Strip whole = stacked(strips);
    const double scale = pageHeight / whole.height;
    if (scale >= 1 || scale < kSmallestScale) {
        return strips;
    }
    return {{pageHeight, scaled(scale, whole.draw)}};
}

// The first part goes under the report's title, not under its own.
Strips partStrips(const Report& report, const ReportPart& part, const Dossier& dossier,
                  QSizeF body) {
    Strips strips = stripsOf(HeadingBlock{part.title, 1}, dossier, body);
    const bool isFirst = &part == &report.parts.front();
    if (isFirst) {
        strips = {stacked(linesOf({report.title, kTitleFont}, body.width())),
                  stacked(linesOf({shortened(report.subject, 2 * kLongestSubject), kSubjectFont},
                                  body.width()))};
    }
    for (const Block& block : part.blocks) {
        std::ranges::move(stripsOf(block, dossier, body), std::back_inserter(strips));
    }
    return isFirst ? onOnePage(strips, body.height()) : strips;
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
    std::vector<Page> pages;
    Page blank{portraitSize};
    Strips waiting;
    const auto finishPages = [&] {
        if (!waiting.empty()) {
            std::ranges::move(paginate(waiting, blank.size), std::back_inserter(pages));
            waiting.clear();
        }
    };
    for (const ReportPart& part : report.parts) {
        if (part.start != PageStart::Continue) {
            finishPages();
            blank.size =
                part.start == PageStart::Landscape ? portraitSize.transposed() : portraitSize;
        }
        std::ranges::move(partStrips(report, part, dossier, blank.body().size()),
                          std::back_inserter(waiting));
    }
    finishPages();
    addFooters(pages, report);
    return pages;
}

}  // namespace fitscope::ui
