#include "core/accuracy/image_folder.hpp"

#include <algorithm>

#include "core/base/files.hpp"
#include "core/base/ranges.hpp"
#include "core/base/sizes.hpp"

namespace fitscope {
namespace {

std::optional<std::int64_t> numberNaming(const std::string& path) {
    return parseInteger(fromPath(toPath(path).stem()));
}

// By name, or by number if each name is one. Hidden ones are left out.
std::vector<std::string> entriesOf(const std::string& folder, bool folders) {
    std::vector<std::string> paths;
    std::error_code problem;
    std::error_code ignored;
    for (std::filesystem::directory_iterator entry(toPath(folder), problem);
         !problem && entry != std::filesystem::directory_iterator(); entry.increment(problem)) {
        const std::string path = fromPath(entry->path());
        if (!fileNameOf(path).starts_with('.') && entry->is_directory(ignored) == folders &&
            (folders || isImagePath(path))) {
            paths.push_back(path);
        }
    }
    std::ranges::sort(paths);
    if (std::ranges::all_of(
            paths, [](const std::string& path) { return numberNaming(path).has_value(); })) {
        std::ranges::stable_sort(paths, {}, numberNaming);
    }
    return paths;
}

}  // namespace

bool isImagePath(const std::string& path) {
    return listsWord(".png .jpg .jpeg", extensionOf(path));
}

Result<ImageFolder> listImages(const std::string& path) {
    std::error_code problem;
    if (!std::filesystem::is_directory(toPath(path), problem)) {
        return ImageFolder{{path}};
    }
    ImageFolder found{entriesOf(path, false), {}, ", in the order of their names."};
    if (!found.files.empty()) {
        return found;
    }
    const std::vector<std::string> classes = entriesOf(path, true);
    const bool numbered = std::ranges::all_of(
        classes, [](const std::string& folder) { return numberNaming(folder) >= 0; });
    for (int index = 0; index < countOf(classes); ++index) {
        const std::vector<std::string> own = entriesOf(classes[index], false);
        found.files.insert(found.files.end(), own.begin(), own.end());
        found.labels.resize(found.files.size(),
                            numbered ? numberNaming(classes[index]).value() : index);
    }
    if (found.files.empty()) {
        return badInput("neither it nor its folders hold a PNG or JPEG image");
    }
    found.how = numbered ? ", labelled by the numbers of their folders."
                         : ", labelled from 0 by the alphabetical order of their folders.";
    if (!numbered && classes.size() == 1) {
        found.labels.clear();
        found.how = ".";
    }
    return found;
}

}  // namespace fitscope
