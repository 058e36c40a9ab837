#pragma once

#include <QComboBox>
#include <optional>

#include "core/base/arithmetic.hpp"

namespace fitscope::ui {

// A size, typed as on the command line or picked from a list. Empty is "not checked".
class SizeField : public QComboBox {
    Q_OBJECT

public:
    SizeField(const QString& name, const QString& title, const QStringList& choices);

    [[nodiscard]] std::optional<Bytes> size() const { return size_; }
    void setSize(const std::optional<Bytes>& size);

signals:
    void chosen(const std::optional<fitscope::Bytes>& size);
    // The old size stays.
    void refused(const QString& reason);

private:
    void take();

    std::optional<Bytes> size_;
};

// Exact, and short where it can be: "256 KiB", "38401 B".
[[nodiscard]] QString editableSize(Bytes size);

}  // namespace fitscope::ui
