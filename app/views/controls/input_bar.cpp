#include "app/views/controls/input_bar.hpp"

#include <QComboBox>
#include <QLineEdit>

#include "app/state/qt_text.hpp"
#include "core/base/encoding.hpp"
#include "core/base/text.hpp"
#include "core/settings/values.hpp"

namespace fitscope::ui {
namespace {

// "1 × 3 × height × width". An unset batch axis is offered as 1.
QString declaredShape(const Value& input, bool offerBatch) {
    QStringList axes;
    for (const DeclaredAxis& axis : input.declared.axes.value_or(std::vector<DeclaredAxis>())) {
        if (axis.size || (offerBatch && axes.isEmpty())) {
            axes << QString::number(axis.size.value_or(1));
        } else {
            axes << (axis.name.empty() || offerBatch ? "?" : plain(shortened(axis.name, 20)));
        }
    }
    return axes.join(offerBatch ? "x" : " × ");
}

}  // namespace

InputBar::InputBar(Workspace& workspace)
    : document_(workspace.document),
      inputs_(new QComboBox),
      shape_(new QLineEdit),
      prompt_(new LineLabel("inputPrompt")) {
    setNames(this, "inputBar", "Input shapes");
    setNames(inputs_, "input", "Input");
    setNames(shape_, "shape", "Shape");
    inputs_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    shape_->setPlaceholderText("1x3x224x224");
    shape_->setFixedWidth(fontMetrics().averageCharWidth() * 24);
    prompt_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QHBoxLayout* row = makeRow(
        {makeCaption("Input", inputs_), inputs_, shape_, makeButton("Apply", [this] { apply(); }),
         prompt_, makeButton("As in the file", [this] { setShape({}); }),
         makeButton("Close",
                    [this] {
                        asked_ = false;
                        hide();
                    })},
        {14, 4, 8, 5});
    row->setStretchFactor(prompt_, 1);
    setLayout(row);
    hide();
    connect(inputs_, &QComboBox::activated, this, &InputBar::showInput);
    connect(shape_, &QLineEdit::returnPressed, this, &InputBar::apply);
    connect(&document_, &Document::modelOpened, this, [this] { asked_ = false; });
    connect(&document_, &Document::snapshotChanged, this, &InputBar::followSnapshot);
}

void InputBar::open() {
    asked_ = true;
    show();
    shape_->setFocus(Qt::ShortcutFocusReason);
}

void InputBar::followSnapshot() {
    const std::shared_ptr<const Model>& model = document_.analysis().facts->model;
    if (std::exchange(model_, model) != model) {
        listInputs();
    }
}

void InputBar::listInputs() {
    const std::vector<ValueId> unset = unsetInputs(*model_);
    const QVariant before = inputs_->currentData();
    inputs_->clear();
    for (const ValueId id : model_->main().inputs) {
        if (!(*model_)[id].constant) {
            inputs_->addItem(plain(shortened((*model_)[id].name, 30)), indexOf(id));
        }
    }
    inputs_->setCurrentIndex(
        std::max(inputs_->findData(unset.empty() ? before : indexOf(unset.front())), 0));
    setTone(unset.empty() ? Tone::Neutral : Tone::Caution);
    setVisible(asked_ || !unset.empty());
    showInput();
    if (!unset.empty()) {
        shape_->setFocus();
    }
}

const Value* InputBar::currentInput() const {
    return inputs_->count() == 0 ? nullptr
                                 : &(*model_)[static_cast<ValueId>(inputs_->currentData().toInt())];
}

void InputBar::showInput() {
    const Value* input = currentInput();
    if (input == nullptr) {
        prompt_->setText("This model has no inputs.");
        return;
    }
    const QString declared = input->declared.axes
                                 ? "The file says " + declaredShape(*input, false) + "."
                                 : "The file gives no shape.";
    prompt_->setText(declared + (input->shape ? "" : " Type the sizes that you will run it with."));
    shape_->setText(input->shape ? toQt(formatShape(*input->shape)) : declaredShape(*input, true));
    const auto gap = static_cast<int>(shape_->text().indexOf('?'));
    if (gap >= 0) {
        shape_->setSelection(gap, static_cast<int>(shape_->text().lastIndexOf('?')) - gap + 1);
    }
}

void InputBar::apply() {
    const Result<Shape> shape = parseShape(shape_->text().toStdString());
    if (shape) {
        setShape(*shape);
    } else {
        prompt_->setText("✕ " + plain(shape.error().message()) + ".");
    }
}

void InputBar::setShape(const std::optional<Shape>& shape) {
    const Value* input = currentInput();
    if (input == nullptr) {
        return;
    }
    // Without a name it also suits a compared file that calls its only input something else.
    const bool only = inputs_->count() == 1;
    document_.edit([&](Settings& settings) {
        std::erase_if(settings.inputShapes,
                      [&](const InputShape& old) { return only || old.name == input->name; });
        if (shape) {
            settings.inputShapes.push_back({only ? "" : input->name, *shape});
        }
    });
}

}  // namespace fitscope::ui
