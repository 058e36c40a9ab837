#pragma once

#include <string>
#include <vector>

#include "core/settings/table.hpp"

// What follows from the settings table.
namespace fitscope {

// One use of an option.
struct SettingValue {
    const Setting* setting;
    std::string value;
};

// The options that, following those for `base`, give `wanted`. A "-m" stands in for the base's.
[[nodiscard]] std::vector<SettingValue> valuesFor(const Settings& wanted,
                                                  const Settings& base = {});
// The same as words of a command line.
[[nodiscard]] std::vector<std::string> argumentsFor(const Settings& wanted,
                                                    const Settings& base = {});
// "int8", "input 1×3×160×160", "width 0.5": how `wanted` changes the model that `base` asks about.
[[nodiscard]] std::vector<std::string> modelChanges(const Settings& wanted,
                                                    const Settings& base = {});

// With the input shapes and what-ifs of `source`.
[[nodiscard]] Settings withModelOf(const Settings& source, Settings settings);

// `settings`, with all in which `from` differs from `other` taken from `from`.
[[nodiscard]] Settings withChanges(Settings settings, const Settings& from, const Settings& other);
// One for each option that was given and would matter, had the runtime taken it.
[[nodiscard]] std::vector<std::string> warningsOfIgnoredOptions(const Settings& settings);
// A message with each option that it names replaced by the window's control for it.
[[nodiscard]] std::string inWindowWords(std::string text);
// Only what a cached step depends on.
[[nodiscard]] Settings keyFor(Invalidates step, const Settings& settings);

// Takes back the options that the runtime would ignore with a warning.
void dropIgnoredOptions(Settings& settings);

}  // namespace fitscope
