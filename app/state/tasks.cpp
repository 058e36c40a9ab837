#include "app/state/tasks.hpp"

#include <algorithm>

namespace fitscope::ui {
namespace {

constexpr int kPatienceMs = 200;
constexpr int kRestMs = 200;

}  // namespace

bool TaskList::idle() const {
    return std::ranges::none_of(tasks_, &Task::running);
}

Task* TaskList::noticeable() const {
    const auto found = std::ranges::find_if(tasks_, &Task::noticeable);
    return found == tasks_.end() ? nullptr : *found;
}

Task::Task(TaskList& list)
    : list_(list),
      lane_(
          [this](JobLane::Action action) {
              QMetaObject::invokeMethod(this, std::move(action), Qt::QueuedConnection);
          },
          [this](const std::optional<std::string>& fault) { end(fault); }) {
    list_.tasks_.push_back(this);
    patience_.setSingleShot(true);
    rest_.setSingleShot(true);
    connect(this, &Task::changed, &list_, &TaskList::changed);
    connect(&patience_, &QTimer::timeout, this, &Task::changed);
    connect(&rest_, &QTimer::timeout, this, [this] { lane_.replace(std::exchange(resting_, {})); });
}

Task::~Task() {
    std::erase(list_.tasks_, this);
    QMetaObject::invokeMethod(&list_, &TaskList::changed, Qt::QueuedConnection);
}

void Task::start(const QString& title, JobLane::Work work) {
    stop();
    follow(title, std::move(work));
}

void Task::startAfterRest(const QString& title, JobLane::Work work) {
    stop();
    resting_ = std::move(work);
    rest_.start(kRestMs);
    patience_.start(kRestMs + kPatienceMs);
    begin(title);
}

void Task::follow(const QString& title, JobLane::Work work) {
    if (!running()) {
        patience_.start(kPatienceMs);
    }
    lane_.follow(std::move(work));
    begin(title);
}

void Task::stop() {
    if (running()) {
        rest_.stop();
        resting_ = {};
        lane_.cancel();
        emit changed();
    }
}

void Task::cancel() {
    if (running()) {
        stop();
        emit abandoned();
    }
}

Progress Task::progressOf(const JobLane::Job& job) {
    return {job.stop, [this, deliver = job.deliver](int done, int total) {
                deliver([this, done, total] {
                    done_ = done;
                    total_ = total;
                    emit changed();
                });
            }};
}

void Task::retitle(const JobLane::Job& job, const QString& title) {
    job.deliver([this, title] { begin(title); });
}

void Task::begin(const QString& title) {
    title_ = title;
    done_ = 0;
    total_ = 0;
    emit changed();
}

void Task::end(const std::optional<std::string>& fault) {
    patience_.start(kPatienceMs);  // A job that follows has not kept anyone waiting yet.
    if (fault) {
        emit abandoned();
        emit list_.failed(internalError(*fault));
    }
    emit changed();
}

Error internalError(const std::string& fault) {
    return {.cause = "internal error: " + fault,
            .hint = "This is a fault in fitscope, not in your model."};
}

}  // namespace fitscope::ui
