#pragma once

#include <utility>

#include "app/state/document.hpp"
#include "app/state/error_study.hpp"
#include "app/state/selection.hpp"
#include "app/state/viewport.hpp"
#include "core/run/run.hpp"

namespace fitscope::ui {

// What the user writes or pastes beside a model.
class Notebook : public QObject {
    Q_OBJECT

public:
    [[nodiscard]] const QString& notes() const { return notes_; }
    [[nodiscard]] const QString& log() const { return log_; }
    void setNotes(const QString& notes);
    void setLog(const QString& log);
    // For one that was stored with its target, or given with one.
    void restoreLog(const QString& log);
    // True once for each log that was set, and not restored.
    bool takeNewLog() { return std::exchange(logIsNew_, false); }
    // What the model is run on. It is not saved with a project.
    [[nodiscard]] const RunRequest& run() const { return run_; }
    void setRun(const RunRequest& run);

signals:
    void notesChanged();
    void logChanged();
    void runChanged();

private:
    QString notes_;
    QString log_;
    bool logIsNew_ = false;
    RunRequest run_;
};

// Dialogs that a view asks for, and the window opens.
class Wishes : public QObject {
    Q_OBJECT

signals:
    void firmwareExport();
    void fittedModel();
    void whatIfEditor();
};

// All the state of a window. Views change it and listen to it, and never call each other. It must
// outlive them.
struct Workspace {
    Workspace();

    void report(const Error& error) { emit tasks.failed(error); }
    // False, and reported, if it failed.
    bool check(const Status& status);

    TaskList tasks;
    Document document{tasks};
    ErrorStudy errors{tasks, document};
    Selection selection{document};
    Viewport viewport;
    Notebook notebook;
    Wishes wishes;
};

}  // namespace fitscope::ui
