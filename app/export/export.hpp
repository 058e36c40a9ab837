#pragma once

#include <QImage>
#include <QList>

#include "core/report/dossier.hpp"

namespace fitscope::ui {

enum class Paper : std::uint8_t { A4, Letter };

// PDF, HTML or Markdown by the path's extension, atomically. UI thread.
[[nodiscard]] Status exportReport(const Dossier& dossier, const std::string& path,
                                  Paper paper = Paper::A4);
// The first pages of the PDF, as pictures. UI thread.
[[nodiscard]] QList<QImage> previewReport(const Dossier& dossier, Paper paper, int widthInPixels,
                                          int mostPages);

}  // namespace fitscope::ui
