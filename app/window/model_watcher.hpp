#pragma once

#include <QFileSystemWatcher>

#include "app/state/workspace.hpp"

namespace fitscope::ui {

// Reloads the open models when they change on disk, once their exporter has finished writing.
class ModelWatcher : public QObject {
    Q_OBJECT

public:
    explicit ModelWatcher(Document& document);

signals:
    void vanished(const QString& path);
    void reloading();

private:
    void followSnapshot();
    void watchFiles();
    void check();

    Document& document_;
    std::vector<AnalyzerPtr> analyzers_;
    std::vector<FileStamp> stamps_;  // As last read, or last tried.
    QFileSystemWatcher watcher_;
    QTimer settle_;
};

}  // namespace fitscope::ui
