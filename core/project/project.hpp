#pragma once

#include "core/accuracy/input_set.hpp"
#include "core/base/result.hpp"
#include "core/settings/request.hpp"

namespace fitscope {

// In memory its paths are usable as they are; in the file they are relative to it.
struct Project {
    Request request;
    std::vector<std::string>
        hashes;  // The SHA-256 of each of the request's models when it was saved.
    std::string notes;
    std::string log;              // What the user pasted to have explained.
    AccuracyRequest inputs = {};  // What a comparison's error is measured on.

    bool operator==(const Project&) const = default;
};

// By its extension, ".fitscope".
[[nodiscard]] bool isProjectPath(std::string_view path);
[[nodiscard]] Result<Project> readProject(const std::string& path);
[[nodiscard]] Status writeProject(const std::string& path, const Project& project);

}  // namespace fitscope
