#include "app/export/page_text.hpp"

#include <QFontMetricsF>
#include <QPainter>
#include <QRegularExpression>
#include <QTextLayout>
#include <cmath>

#include "core/base/escape.hpp"
#include "core/base/text.hpp"

namespace fitscope::ui {
namespace {

constexpr double kLineSpacing = 1.4;
constexpr char16_t kNoBreakSpace = 0xA0;

QFont qtFont(const PageFont& style) {
    QFont font(QString::fromLatin1(style.fixedPitch ? "DejaVu Sans Mono" : "DejaVu Sans"));
    font.setPixelSize(style.pixels);
    font.setBold(style.bold);
    font.setHintingPreference(QFont::PreferNoHinting);
    // Without ligatures, a search for "fit" finds it.
    font.setStyleStrategy(QFont::PreferNoShaping);
    return font;
}

QString shownText(const PageText& text) {
    return QString::fromStdString(escapeControls(replaceAll(text.text, "\t", " ")));
}

// Keeps a size with its unit and its mark, and an option or a name in one piece. Each character
// is replaced by one other, so that breaks found here hold for the text itself.
QString gluedForBreaking(QString text) {
    static const QRegularExpression kInsideSize(
        QStringLiteral(R"((?<=\d) (?=([BkMG]|[KMGT]iB|bytes)\b)|(?<=[≈≥→]) | (?=→))"));
    static const QRegularExpression kInsideName(QStringLiteral("[-/.]"));
    return text.replace(kInsideSize, QChar(kNoBreakSpace))
        .replace(kInsideName, QStringLiteral("_"));
}

QStringList brokenLines(const QString& text, const QFont& font, double width) {
    QTextLayout layout(gluedForBreaking(text), font);
    QTextOption option;
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    option.setUseDesignMetrics(true);
    layout.setTextOption(option);
    layout.beginLayout();
    QStringList lines;
    for (QTextLine line = layout.createLine(); line.isValid(); line = layout.createLine()) {
        line.setLineWidth(width);
        lines.push_back(text.mid(line.textStart(), line.textLength()).trimmed());
    }
    layout.endLayout();
    return lines;
}

Drawing lineDrawing(const QString& line, const PageText& style, Tone tone, QPointF baseline) {
    const QString sign = QString::fromStdString(std::string(signOf(tone)));
    const qsizetype signLength = line.startsWith(sign) ? sign.size() : 0;
    return [=, font = qtFont(style.font), colour = style.font.colour](QPainter& painter) {
        const QString mark = line.left(signLength);
        painter.setFont(font);
        painter.setPen(QColor(ink::of(tone)));
        painter.drawText(baseline, mark);
        painter.setPen(QColor(colour));
        painter.drawText(baseline + QPointF(QFontMetricsF(font).horizontalAdvance(mark), 0),
                         line.mid(signLength));
    };
}

}  // namespace

Strips linesOf(const PageText& text, double width) {
    const QFont font = qtFont(text.font);
    const QFontMetricsF metrics(font);
    const double height = std::round(text.font.pixels * kLineSpacing);
    const double baseline = ((height - metrics.height()) / 2) + metrics.ascent();
    Strips strips;
    for (const QString& line : brokenLines(shownText(text), font, width)) {
        const double left = text.flushRight ? width - metrics.horizontalAdvance(line) : 0;
        const Tone tone = strips.empty() ? text.tone : Tone::Neutral;
        strips.push_back({height, lineDrawing(line, text, tone, {left, baseline})});
    }
    return strips;
}

double widthOf(const PageText& text) {
    return std::ceil(
        QFontMetricsF(qtFont(text.font)).horizontalAdvance(gluedForBreaking(shownText(text))) + 1);
}

Drawing filled(QRectF area, const char* colour) {
    return [area, colour](QPainter& painter) { painter.fillRect(area, QColor(colour)); };
}

}  // namespace fitscope::ui
