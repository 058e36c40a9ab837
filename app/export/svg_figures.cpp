#include "app/export/svg_figures.hpp"

#include <QBuffer>
#include <QPainter>
#include <QRegularExpression>
#include <QSvgGenerator>

#include "app/export/pages.hpp"
#include "app/figures/report_figures.hpp"

namespace fitscope::ui {
namespace {

constexpr double kWebFigureWidth = 960;
constexpr double kWebTileWidth = 680;

// Qt adds a prolog that HTML forbids, a title that browsers show as a tooltip, and an empty
// group for each change of pen.
std::string tidied(const QByteArray& written) {
    static const QRegularExpression kClutter(
        QStringLiteral(R"(<\?xml[^>]*>\s*|<(title|desc)>[^<]*</\1>\s*|<g [^>]*>\s*</g>\s*)"));
    return QString::fromUtf8(written).remove(kClutter).toStdString();
}

}  // namespace

std::string figureSvg(const Dossier& dossier, const FigureSpec& spec) {
    const QSizeF size =
        figureSize(dossier, spec, spec.kind == FigureKind::Tile ? kWebTileWidth : kWebFigureWidth);
    QBuffer buffer;
    QSvgGenerator generator;
    generator.setOutputDevice(&buffer);
    generator.setResolution(kPixelsPerInch);
    generator.setSize(size.toSize());
    generator.setViewBox(QRectF({}, size));
    QPainter painter(&generator);
    painter.fillRect(QRectF({}, size), Qt::white);
    paintFigure(painter, dossier, spec, size);
    painter.end();
    return tidied(buffer.data());
}

}  // namespace fitscope::ui
