#pragma once

#include <functional>

#include "app/state/snapshot.hpp"

namespace fitscope::ui {

// Reads, plans and lays out what `question` asks about. What `earlier` has already is reused; it
// may be null. `step` hears of each file that is read. Any thread.
[[nodiscard]] Result<SnapshotPtr> answer(const Question& question, const SnapshotPtr& earlier,
                                         const std::stop_token& stop = {},
                                         const std::function<void(std::string)>& step = {});

}  // namespace fitscope::ui
