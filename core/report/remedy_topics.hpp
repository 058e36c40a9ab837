#pragma once

#include <string>

#include "core/advice/remedies.hpp"
#include "core/report/blocks.hpp"

// What the window, the terminal and the reports say of remedies.
namespace fitscope {

[[nodiscard]] RemedyBlock remedyBlock(const Analysis& before, const Remedy& remedy);
// Row i is remedy i.
[[nodiscard]] Table remedyTable(const Advice& advice);
[[nodiscard]] Table channelTable(const Remedy& remedy);
// "RAM 50.00 MiB, flash 7.41 MiB, 18.8 G MACs": what the table's rows are to be set against.
[[nodiscard]] std::string presentFigures(const Analysis& analysis);
// The recommendation, every other remedy by its group, and then the changes that do not help.
[[nodiscard]] Blocks adviceTopics(const Advice& advice);
// Why there is no remedy to show.
[[nodiscard]] std::string noRemedySentence(const Analysis& analysis);

}  // namespace fitscope
