#include "app/state/viewport.hpp"

#include <algorithm>

namespace fitscope::ui {
namespace {

constexpr double kFewestColumns = 3;

}  // namespace

void Viewport::setColumnCount(int count) {
    const bool wasWhole = span_ == whole();
    columnCount_ = count;
    moveTo(span_.begin, wasWhole ? whole().size() : span_.size());
}

void Viewport::fit() {
    moveTo(whole().begin, whole().size());
}

void Viewport::zoom(double factor, double anchor) {
    const double size = std::max(span_.size() / factor, kFewestColumns);
    moveTo(anchor - ((anchor - span_.begin) * size / span_.size()), size);
}

void Viewport::pan(double columns) {
    moveTo(span_.begin + columns, span_.size());
}

void Viewport::centreOn(double column) {
    moveTo(column - (span_.size() / 2), span_.size());
}

void Viewport::reveal(int first, int last) {
    if (last < span_.begin || first + 1 > span_.end) {
        centreOn(first + (std::min(last - first + 1.0, span_.size() / 2) / 2));
    }
}

void Viewport::frame(int first, int last) {
    const double size = std::max((last - first + 1) * 1.15, kFewestColumns);
    moveTo((first + last + 1 - size) / 2, size);
}

void Viewport::setShut(OpRange group, bool shut) {
    std::erase(shut_, group);
    if (shut) {
        shut_.push_back(group);
    }
    emit changed();
}

void Viewport::reset() {
    shut_.clear();
    fit();
}

void Viewport::setGraphAlone(bool alone) {
    if (std::exchange(graphAlone_, alone) != alone) {
        emit graphAloneChanged();
    }
}

void Viewport::moveTo(double begin, double size) {
    Span next = whole();
    if (size < next.size()) {
        begin = std::max(std::min(begin, next.end - size), next.begin);
        next = {begin, begin + size};
    }
    if (std::exchange(span_, next) != next) {
        emit changed();
    }
}

}  // namespace fitscope::ui
