#pragma once

#include <QObject>
#include <QTimer>

#include "core/base/job_lane.hpp"
#include "core/base/progress.hpp"
#include "core/base/result.hpp"

namespace fitscope::ui {

class Task;

// All the work that runs behind the window, and all that goes wrong.
class TaskList : public QObject {
    Q_OBJECT

public:
    [[nodiscard]] bool idle() const;
    // The first task that has run long enough to be worth showing, or null.
    [[nodiscard]] Task* noticeable() const;

signals:
    void changed();
    void failed(const fitscope::Error& error);

private:
    friend class Task;
    std::vector<Task*> tasks_;
};

// A job lane whose results come to the UI thread, with a title and progress to show.
class Task : public QObject {
    Q_OBJECT

public:
    explicit Task(TaskList& list);
    ~Task() override;

    // These two stop the running job.
    void start(const QString& title, JobLane::Work work);
    void startAfterRest(const QString& title, JobLane::Work work);
    // This one lets it finish first.
    void follow(const QString& title, JobLane::Work work);
    void stop();
    // Stops, at the user's wish.
    void cancel();

    [[nodiscard]] bool running() const { return lane_.busy() || rest_.isActive(); }
    [[nodiscard]] bool noticeable() const { return running() && !patience_.isActive(); }
    [[nodiscard]] const QString& title() const { return title_; }
    [[nodiscard]] int done() const { return done_; }
    [[nodiscard]] int total() const { return total_; }  // 0 when there is no telling.

    // These two are for the job's own thread.
    [[nodiscard]] Progress progressOf(const JobLane::Job& job);
    void retitle(const JobLane::Job& job, const QString& title);

signals:
    void changed();
    // It was cancelled, or met an internal error, so no result will come.
    void abandoned();

private:
    void begin(const QString& title);
    void end(const std::optional<std::string>& fault);

    TaskList& list_;
    QString title_;
    int done_ = 0;
    int total_ = 0;
    QTimer patience_;
    QTimer rest_;
    JobLane::Work resting_;
    JobLane lane_;
};

// A broken invariant, as the user gets to read it.
[[nodiscard]] Error internalError(const std::string& fault);

}  // namespace fitscope::ui
