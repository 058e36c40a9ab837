#include "core/project/variant_json.hpp"

#include <array>

#include "core/settings/table.hpp"

namespace fitscope {
namespace {

// Empty for settings that stand in the object itself.
std::string sectionOf(const Setting& setting) {
    constexpr std::array kSections = {"target", "options", "", "what_if"};
    return kSections.at(static_cast<std::size_t>(setting.concern));
}

std::string keysOf(const Json& object) {
    std::string keys;
    for (const auto& item : object.items()) {
        keys += item.key() + " ";
    }
    return keys;
}

}  // namespace

void writeSettings(Json& object, const Settings& settings) {
    for (const Setting& setting : settingsTable()) {
        const std::string section = sectionOf(setting);
        setting.write(settings, section.empty() ? object : object[section]);
    }
}

Settings readSettings(const Json& object, std::string_view others) {
    Json known;
    writeSettings(known, {});
    requireKnownFields(object, keysOf(known).append(others));
    Settings settings;
    for (const Setting& setting : settingsTable()) {
        const std::string section = sectionOf(setting);
        if (section.empty()) {
            setting.read(object, settings);
        } else if (findField(object, section) != nullptr) {
            requireKnownFields(objectField(object, section), keysOf(known[section]));
            setting.read(object[section], settings);
        }
    }
    return settings;
}

}  // namespace fitscope
