#pragma once

#include <QWidget>
#include <functional>

#include "core/report/report_options.hpp"

namespace fitscope::ui {

// Edits a report's title, author, date and sections in place.
[[nodiscard]] QWidget* makeReportForm(ReportOptions& options, const std::function<void()>& changed);

}  // namespace fitscope::ui
