#include "app/export/pages.hpp"

#include <QPainter>

namespace fitscope::ui {
namespace {

constexpr QMarginsF kPageMargins(56, 52, 56, 68);

// From one strip through the last that it must share a page with.
double heightOfRun(const Strips& strips, std::size_t first) {
    double height = 0;
    for (std::size_t at = first; at < strips.size(); ++at) {
        height += strips[at].spaceBefore + strips[at].height;
        if (!strips[at].keepWithNext) {
            break;
        }
    }
    return height;
}

Drawing transformed(const QTransform& transform, Drawing drawing) {
    return [transform, drawing = std::move(drawing)](QPainter& painter) {
        if (drawing) {
            painter.save();
            painter.setTransform(transform, true);
            drawing(painter);
            painter.restore();
        }
    };
}

}  // namespace

Drawing scaled(double scale, Drawing drawing) {
    return transformed(QTransform::fromScale(scale, scale), std::move(drawing));
}

Drawing shifted(QPointF offset, Drawing drawing) {
    return transformed(QTransform::fromTranslate(offset.x(), offset.y()), std::move(drawing));
}

Drawing layered(std::vector<Drawing> drawings) {
    return [drawings = std::move(drawings)](QPainter& painter) {
        for (const Drawing& drawing : drawings) {
            drawing(painter);
        }
    };
}

Strip stacked(const Strips& strips) {
    std::vector<Drawing> drawings;
    double height = 0;
    for (const Strip& strip : strips) {
        height += drawings.empty() ? 0 : strip.spaceBefore;
        drawings.push_back(shifted({0, height}, strip.draw));
        height += strip.height;
    }
    return {height, layered(std::move(drawings))};
}

QRectF Page::body() const {
    return QRectF({}, size).marginsRemoved(kPageMargins);
}

void Page::paint(QPainter& painter) const {
    layered(drawings)(painter);
}

namespace {

struct Pagination {
    std::vector<Page> pages;
    double lastHeight = 0;
};

Pagination fillPages(const Strips& strips, QSizeF pageSize, double height) {
    std::vector<Page> pages = {{pageSize}};
    QRectF body = pages.front().body();
    body.setHeight(height);
    double top = body.top();
    const auto place = [&](double own, const Drawing& drawing) {
        pages.back().drawings.push_back(shifted({body.left(), top}, drawing));
        top += own;
    };
    for (std::size_t at = 0; at < strips.size(); ++at) {
        const Strip& strip = strips[at];
        // Inside a run, a page ends only if the run is taller than a page.
        const bool opensRun = at == 0 || !strips[at - 1].keepWithNext;
        const double needed = opensRun ? heightOfRun(strips, at) : strip.spaceBefore + strip.height;
        if (top > body.top() && top + needed > body.bottom()) {
            pages.push_back({pageSize});
            top = body.top();
            place(strip.headerHeight, strip.drawHeader);
        }
        top += top > body.top() ? strip.spaceBefore : 0;
        place(strip.height, strip.draw);
    }
    return {pages, top - body.top()};
}

}  // namespace

std::vector<Page> paginate(const Strips& strips, QSizeF pageSize) {
    constexpr double kLeastFilled = 0.55;
    constexpr int kStep = 20;
    const double full = Page{pageSize}.body().height();
    Pagination best = fillPages(strips, pageSize, full);
    for (int less = kStep;
         best.lastHeight < kLeastFilled * full && less < (1 - kLeastFilled) * full; less += kStep) {
        Pagination shorter = fillPages(strips, pageSize, full - less);
        if (shorter.pages.size() > best.pages.size()) {
            break;
        }
        if (shorter.lastHeight > best.lastHeight) {
            best = std::move(shorter);
        }
    }
    return std::move(best.pages);
}

}  // namespace fitscope::ui
