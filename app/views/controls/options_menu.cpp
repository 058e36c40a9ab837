#include "app/views/controls/options_menu.hpp"

#include <QActionGroup>
#include <QInputDialog>

#include "app/state/qt_text.hpp"

namespace fitscope::ui {
namespace {

std::string valueOf(const Setting& setting, const Settings& settings) {
    return setting.print(settings, {}).front();
}

}  // namespace

OptionsMenu::OptionsMenu(Workspace& workspace, QWidget* parent)
    : QMenu("&Options", parent), workspace_(workspace) {
    setToolTipsVisible(true);
    // The model's own settings come first, as they matter most.
    for (const Concern concern : {Concern::WhatIf, Concern::Plan, Concern::Target}) {
        for (const Setting& setting : settingsTable()) {
            if (setting.concern != concern || setting.menu.empty()) {
                continue;
            }
            auto* group = setting.menu.size() > 1 ? new QActionGroup(this) : nullptr;
            for (const MenuEntry& entry : setting.menu) {
                addEntry(setting, entry, group);
            }
            if (group != nullptr) {
                addSeparator();
            }
        }
        addSeparator();
    }
}

void OptionsMenu::addEntry(const Setting& setting, const MenuEntry& entry, QActionGroup* group) {
    const std::string chosen(setting.isFlag() ? "true" : entry.value);
    QAction* action = addAction(toQt(entry.text), this, [=, this, &setting, &entry](bool on) {
        if (chosen.empty()) {
            ask(setting, entry);
        } else {
            choose(setting, on ? chosen : valueOf(setting, {}));
        }
    });
    action->setCheckable(!chosen.empty());
    action->setActionGroup(group);
    action->setToolTip(toQt(entry.meaning));
    connect(&workspace_.document, &Document::requestChanged, action, [=, this, &setting, &entry] {
        const Settings& settings = workspace_.document.request().settings();
        const std::string value = valueOf(setting, settings);
        if (chosen.empty()) {
            action->setText(toQt(entry.text) + ": " + toQt(value) + toQt(entry.unit) + "…");
        }
        action->setChecked(value == chosen);
        // An option that is on can always be switched off.
        action->setEnabled(setting.appliesTo(settings) ||
                           (action->isChecked() && group == nullptr));
    });
}

void OptionsMenu::choose(const Setting& setting, const std::string& value) {
    Settings chosen = workspace_.document.request().settings();
    if (workspace_.check(setting.parse(chosen, value, 0))) {
        workspace_.document.edit([&](Settings& settings) { setting.copy(chosen, settings); });
    }
}

void OptionsMenu::ask(const Setting& setting, const MenuEntry& entry) {
    bool accepted = false;
    const QString typed = QInputDialog::getText(
        parentWidget(), toQt(entry.text).remove('&'), toQt(entry.meaning), QLineEdit::Normal,
        toQt(valueOf(setting, workspace_.document.request().settings())), &accepted);
    if (accepted) {
        choose(setting, typed.toStdString());
    }
}

}  // namespace fitscope::ui
