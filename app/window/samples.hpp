#pragma once

#include <QString>

#include "core/settings/request.hpp"
#include "core/settings/settings.hpp"

namespace fitscope::ui {

// A question about the bundled models.
struct Sample {
    QString title;
    QString text;
    Request request;  // Its models are the names of bundled files.
    std::vector<std::string> inputs =
        {};  // Bundled files to run it, or to measure a comparison, on.
};

[[nodiscard]] std::vector<Sample> samples();
// Copies its files into the user's cache, where they can be opened, hashed and named by a project.
[[nodiscard]] Result<Sample> unpack(const Sample& sample);

}  // namespace fitscope::ui
