#pragma once

#include <string>
#include <vector>

#include "core/base/result.hpp"
#include "core/graph/shape.hpp"

namespace fitscope {

struct ImageFolder {
    std::vector<std::string> files;  // Never empty.
    Shape labels = {};               // One a file, where they lie in a folder for each class.
    std::string how = ".";           // Ends a sentence that has counted them.
};

[[nodiscard]] bool isImagePath(const std::string& path);
// One image, the images in a folder, or else those in its folders.
[[nodiscard]] Result<ImageFolder> listImages(const std::string& path);

}  // namespace fitscope
