#pragma once

#include "app/state/document.hpp"
#include "app/state/selection.hpp"
#include "app/state/viewport.hpp"

namespace fitscope::ui {

// What the user writes or pastes beside a model.
class Notebook : public QObject {
    Q_OBJECT

public:
    [[nodiscard]] const QString& notes() const { return notes_; }
    [[nodiscard]] const QString& log() const { return log_; }
    void setNotes(const QString& notes);
    void setLog(const QString& log);

signals:
    void notesChanged();
    void logChanged();

private:
    QString notes_;
    QString log_;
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
    Selection selection{document};
    Viewport viewport;
    Notebook notebook;
};

}  // namespace fitscope::ui
