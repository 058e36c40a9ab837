#pragma once

#include "app/options/window_options.hpp"

namespace fitscope::ui {

// Writes the file that --export names. It needs a QApplication, but no display.
[[nodiscard]] Status exportWithoutDisplay(const WindowOptions& options);
// The whole program. Returns its exit code.
[[nodiscard]] int runWindow(int argc, char** argv);

}  // namespace fitscope::ui
