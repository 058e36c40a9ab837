#include "core/settings/changes.hpp"

#include "core/base/ranges.hpp"
#include "core/base/text.hpp"

namespace fitscope {
namespace {

void addWords(std::vector<std::string>& words, const SettingValue& given) {
    const std::string name = given.setting->shortestName();
    if (!given.setting->isFlag()) {
        words.insert(words.end(), {name, given.value});
    } else {
        words.push_back(given.value == "true" ? name : name + "=" + given.value);
    }
}

}  // namespace

std::vector<SettingValue> valuesFor(const Settings& wanted, const Settings& base) {
    const Setting& board = settingsTable().front();
    const bool moves = board.differs(wanted, base);
    Settings given = base;
    if (moves) {
        given.target.moveTo(wanted.target.board.value_or(Board()));
        given.target.board = base.target.board;
    }
    // Options that came with the base would override a new board.
    const bool spellOut = moves && base.target != Target();
    std::vector<SettingValue> values;
    for (const Setting& setting : settingsTable()) {
        if (setting.differs(wanted, given) || (spellOut && setting.setByBoard)) {
            for (std::string& value : setting.print(wanted, given)) {
                values.push_back({&setting, std::move(value)});
            }
        }
    }
    return values;
}

std::vector<std::string> argumentsFor(const Settings& wanted, const Settings& base) {
    std::vector<std::string> words;
    for (const SettingValue& given : valuesFor(wanted, base)) {
        addWords(words, given);
    }
    return words;
}

std::vector<std::string> modelChanges(const Settings& wanted, const Settings& base) {
    std::vector<std::string> changes;
    for (const Setting& setting : settingsTable()) {
        if (setting.changesModel() && setting.differs(wanted, base)) {
            std::ranges::copy_if(setting.inWords(wanted, base), std::back_inserter(changes),
                                 [&](const std::string& words) {
                                     return setting.concern == Concern::Input ||
                                            !contains(changes, words);
                                 });
        }
    }
    return changes;
}

Settings withChanges(Settings settings, const Settings& from, const Settings& other) {
    for (const Setting& setting : settingsTable()) {
        if (setting.differs(from, other)) {
            setting.copy(from, settings);
        }
    }
    // A multiplier means nothing without its layers.
    if (from.whatIf.width != other.whatIf.width) {
        settings.whatIf.widthOps = from.whatIf.widthOps;
    }
    return settings;
}

Settings withModelOf(const Settings& source, Settings settings) {
    for (const Setting& setting : settingsTable()) {
        if (setting.changesModel()) {
            setting.copy(source, settings);
        }
    }
    return settings;
}

namespace {

// What the settings would be with no option but the board.
Settings defaultsOf(const Settings& settings) {
    return {.target = settings.target.board ? targetOf(*settings.target.board) : Target()};
}

}  // namespace

void dropIgnoredOptions(Settings& settings) {
    for (const Setting& setting : settingsTable()) {
        if (setting.warnsIfIgnored && !setting.appliesTo(settings)) {
            setting.copy(defaultsOf(settings), settings);
        }
    }
}

std::vector<std::string> warningsOfIgnoredOptions(const Settings& settings) {
    std::vector<std::string> warnings;
    for (const Setting& setting : settingsTable()) {
        if (setting.warnsIfIgnored && !setting.appliesTo(settings) &&
            setting.differs(settings, defaultsOf(settings))) {
            std::vector<std::string> words;
            addWords(words, {&setting, setting.print(settings, {}).front()});
            warnings.push_back(fmt::format("The {} runtime does not use {}.",
                                           settings.target.runtime, join(words, " ")));
        }
    }
    return warnings;
}

std::string inWindowWords(std::string text) {
    const auto continuesOption = [&](std::size_t at) {
        return at < text.size() && (text[at] == '-' || (text[at] >= 'a' && text[at] <= 'z'));
    };
    text = replaceAll(text, "--pixel-range", "“Pixels span”");
    for (const Setting& setting : settingsTable()) {
        const std::string_view option = setting.text.option;
        if (!mentions(text, option) || setting.windowName().empty()) {
            continue;
        }
        const std::string name = "“" + setting.windowName() + "”";
        text = replaceAll(text, fmt::format(" ({})", option), "");
        for (auto at = text.find(option); at != std::string::npos; at = text.find(option, at + 1)) {
            if ((at == 0 || text[at - 1] == ' ') && !continuesOption(at + option.size())) {
                text.replace(at, option.size(), name);
            }
        }
    }
    return text;
}

Settings keyFor(Invalidates step, const Settings& settings) {
    Settings key;
    for (const Setting& setting : settingsTable()) {
        if (setting.invalidates <= step && setting.appliesTo(settings)) {
            setting.copy(settings, key);
        }
    }
    return key;
}

}  // namespace fitscope
