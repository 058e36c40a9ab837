#include "core/settings/request.hpp"

#include <span>

#include "core/base/ranges.hpp"
#include "core/settings/changes.hpp"

namespace fitscope {

Request Request::of(const std::vector<std::string>& models, const Settings& settings) {
    Request request{{{models.empty() ? "" : models.front(), settings}}};
    if (models.size() > 1) {
        request.variants.push_back({models.back(), settings});
    }
    return request;
}

std::vector<std::string> Request::models() const {
    std::vector<std::string> paths;
    for (const Variant& variant : variants) {
        if (!variant.model.empty() && !contains(paths, variant.model)) {
            paths.push_back(variant.model);
        }
    }
    return paths;
}

void Request::edit(const std::function<void(Settings&)>& change) {
    const Settings first = variants.front().settings;
    const bool keepsModel = comparesSettings() && first != settings();
    for (Variant& variant : variants) {
        change(variant.settings);
    }
    if (keepsModel) {
        variants.front().settings = withModelOf(first, variants.front().settings);
    }
}

std::vector<std::string> commandFor(const Request& request) {
    const Settings& first = request.variants.front().settings;
    // Given one file, compare takes A to be that model as it is.
    const bool oneFile = request.comparesSettings() && first != request.settings();
    std::vector<std::string> words = {"fitscope-cli", request.compares() ? "compare" : "analyze"};
    for (const Variant& variant : std::span(request.variants).subspan(oneFile ? 1 : 0)) {
        words.push_back(variant.model.starts_with('-') ? "./" + variant.model : variant.model);
    }
    const std::vector<std::string> options = argumentsFor(request.settings());
    words.insert(words.end(), options.begin(), options.end());
    const Settings implied = oneFile ? withModelOf({}, request.settings()) : request.settings();
    for (const auto& [setting, value] : valuesFor(first, implied)) {
        words.insert(words.end(),
                     {"--base", fmt::format("{}={}", setting->text.option.substr(2), value)});
    }
    return words;
}

}  // namespace fitscope
