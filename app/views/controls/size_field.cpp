#include "app/views/controls/size_field.hpp"

#include <QLineEdit>

#include "app/state/qt_text.hpp"
#include "app/views/base/widgets.hpp"
#include "core/settings/values.hpp"

namespace fitscope::ui {
namespace {

constexpr auto kNotChecked = "not checked";
constexpr auto kNoMemory = "none";

}  // namespace

SizeField::SizeField(const QString& name, const QString& title, const QStringList& choices) {
    setNames(this, name, title);
    setEditable(true);
    setInsertPolicy(NoInsert);
    setCompleter(nullptr);
    addItem(kNotChecked);
    addItems(choices);
    setMaxVisibleItems(count());
    setSizeAdjustPolicy(AdjustToContents);
    connect(lineEdit(), &QLineEdit::editingFinished, this, [this] {
        if (lineEdit()->isModified()) {
            take();
        }
    });
    connect(this, &QComboBox::activated, this, &SizeField::take);
}

void SizeField::setSize(const std::optional<Bytes>& size) {
    size_ = size;
    QString text = kNotChecked;
    if (size) {
        text = *size == 0 ? kNoMemory : editableSize(*size);
    }
    setCurrentIndex(findText(text));
    setEditText(text);
    setToolTip(size ? exactSizeText(*size) : QString());
}

void SizeField::take() {
    const QString text = currentText().trimmed();
    Result<std::optional<Bytes>> size = std::nullopt;
    if (text.compare(kNoMemory, Qt::CaseInsensitive) == 0) {
        size = 0;
    } else if (!text.isEmpty() && text.compare(kNotChecked, Qt::CaseInsensitive) != 0) {
        size = parseBudget(text.toStdString());
    }
    setSize(size.value_or(size_));
    if (size) {
        emit chosen(*size);
    } else {
        emit refused(accessibleName() + ": " + plain(size.error().message()) + ".");
    }
}

QString editableSize(Bytes size) {
    const QString text = toQt(sizeArgument(size));
    return text.back().isDigit() ? text + " B" : text.chopped(1) + " " + text.back() + "iB";
}

}  // namespace fitscope::ui
