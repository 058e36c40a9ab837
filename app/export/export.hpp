#pragma once

#include <QImage>
#include <QList>
#include <stop_token>

#include "core/report/dossier.hpp"

namespace fitscope::ui {

enum class Paper : std::uint8_t { A4, Letter };

// "2026-12-26"
[[nodiscard]] std::string today();

// Both work on any thread, while the UI thread handles events. A stopped call throws Cancelled.

// PDF, HTML or Markdown by the path's extension, atomically.
[[nodiscard]] Status exportReport(const Dossier& dossier, const std::string& path,
                                  Paper paper = Paper::A4, const std::stop_token& stop = {});
// The first pages of the PDF, as pictures.
[[nodiscard]] QList<QImage> previewReport(const Dossier& dossier, Paper paper, int widthInPixels,
                                          int mostPages, const std::stop_token& stop = {});

}  // namespace fitscope::ui
