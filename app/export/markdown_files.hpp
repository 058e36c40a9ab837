#pragma once

#include "core/report/report.hpp"

namespace fitscope::ui {

// Writes NAME.md, and its pictures into NAME-figures beside it. A picture is named by its content,
// so the old report keeps its own until the new one is whole.
[[nodiscard]] Status writeMarkdownFiles(const Dossier& dossier, const Report& report,
                                        const std::string& path);

}  // namespace fitscope::ui
