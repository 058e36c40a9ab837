#pragma once

#include <string>
#include <vector>

#include "app/options/command_line.hpp"
#include "core/project/project.hpp"

// The options that both programs share.
namespace fitscope {

// Those that change Settings, followed by `more`.
[[nodiscard]] std::vector<OptionSpec> settingsOptions(const std::vector<OptionSpec>& more = {});
// Those that set A apart in a comparison.
[[nodiscard]] std::vector<OptionSpec> baseOptions();

// The question that a command line asks about `files`: models, or one project whose settings
// the options override. Only a project has hashes, notes and a log. With `compare`, a lone model is
// set against itself.
[[nodiscard]] Result<Project> questionOf(const CommandLine& line,
                                         const std::vector<std::string>& files,
                                         bool compare = false);

// What the error of a comparison is measured on.
[[nodiscard]] std::vector<OptionSpec> accuracyOptions();
// Empty if the option is not given.
[[nodiscard]] Result<std::optional<PixelRange>> pixelRangeOf(const CommandLine& line);

}  // namespace fitscope
