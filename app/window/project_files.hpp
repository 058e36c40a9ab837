#pragma once

#include "app/state/workspace.hpp"
#include "app/views/base/notice_bar.hpp"
#include "app/window/preferences.hpp"
#include "core/project/project.hpp"

namespace fitscope::ui {

// Opens models and projects, saves projects, and guards what is not saved.
class ProjectFiles : public QObject {
    Q_OBJECT

public:
    using Then = std::function<void()>;

    ProjectFiles(Workspace& workspace, Preferences& preferences, NoticeBar& notices);

    // Empty until a project is opened or saved.
    [[nodiscard]] const QString& path() const { return path_; }
    // Whether there are unsaved notes, or a project that differs from its file.
    [[nodiscard]] bool modified() const;

    // `path` is the project's file, or empty for models on their own.
    void open(const Project& project, const QString& path = {},
              RuntimeChoice runtime = RuntimeChoice::Given);
    void openProjectFile(const QString& path);
    void save(const Then& then = {});
    void askAndSave(const Then& then = {});
    void saveAs(const QString& path, const Then& then = {});
    // Runs `then` at once if nothing would be lost, and otherwise if the user agrees.
    void guardChanges(const Then& then);
    [[nodiscard]] bool saving() const { return saving_.running(); }

signals:
    void changed();

private:
    void load(const Project& project, const QString& path, const Project& asSaved,
              RuntimeChoice runtime = RuntimeChoice::Given);
    void locate(Project project, const QString& path, const Project& asSaved, int model);
    void checkHashes();
    [[nodiscard]] Project current() const;

    Workspace& workspace_;
    Preferences& preferences_;
    NoticeBar& notices_;
    QString path_;
    Project saved_;
    Task checking_;
    Task saving_;
};

}  // namespace fitscope::ui
