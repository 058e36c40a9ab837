#pragma once

#include <QMenu>

#include "app/state/workspace.hpp"
#include "core/settings/table.hpp"

namespace fitscope::ui {

// The settings that the table gives a menu entry. One that the runtime does not take is greyed out.
class OptionsMenu : public QMenu {
public:
    OptionsMenu(Workspace& workspace, QWidget* parent);

private:
    void addEntry(const Setting& setting, const MenuEntry& entry, QActionGroup* group);
    void choose(const Setting& setting, const std::string& value);
    void ask(const Setting& setting, const MenuEntry& entry);

    Workspace& workspace_;
};

}  // namespace fitscope::ui
