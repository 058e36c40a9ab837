#pragma once

#include <QString>

#include "core/settings/settings.hpp"

namespace fitscope::ui {

// A question about the bundled models.
struct Sample {
    QString title;
    QString text;
    Request request;  // Its models are the names of bundled files.
};

[[nodiscard]] std::vector<Sample> samples();
// Copies its models into the user's cache, where they can be opened, hashed and named by a project.
[[nodiscard]] Result<Request> unpack(const Sample& sample);

}  // namespace fitscope::ui
