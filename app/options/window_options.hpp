#pragma once

#include "app/options/command_line.hpp"
#include "core/accuracy/input_set.hpp"
#include "core/report/report_options.hpp"
#include "core/settings/request.hpp"
#include "core/settings/settings.hpp"
#include "core/settings/values.hpp"

namespace fitscope {

// The command line of the window.
struct WindowOptions {
    std::string message;  // For --help and --version: print it and exit 0.
    Request request;  // No models for the welcome screen. With a project, already merged with it.
    std::string projectPath;
    std::vector<std::string> projectHashes;
    std::string notes;
    std::string log;  // The text of --log FILE, or the project's.
    AccuracyRequest inputs;
    std::string exportPath;
    ReportOptions report;
    // No project, board, runtime or runtime's option was given.
    bool leavesRuntimeOpen = false;
    bool letterPaper = false;  // --paper letter
};

[[nodiscard]] Syntax windowSyntax();
// Without the program's name.
[[nodiscard]] Result<WindowOptions> parseWindowOptions(const std::vector<std::string>& arguments);

}  // namespace fitscope
