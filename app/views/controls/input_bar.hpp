#pragma once

#include "app/state/workspace.hpp"
#include "app/views/base/notice_bar.hpp"

class QComboBox;
class QLineEdit;

namespace fitscope::ui {

// Sets the shape of an input. It comes up by itself while a model has an unset axis.
class InputBar : public TonedStrip {
public:
    explicit InputBar(Workspace& workspace);

    void open();

private:
    void followSnapshot();
    void listInputs();
    void showInput();
    void apply();
    void setShape(const std::optional<Shape>& shape);
    [[nodiscard]] const Value* currentInput() const;

    Document& document_;
    std::shared_ptr<const Model> model_;
    bool asked_ = false;
    QComboBox* inputs_;
    QLineEdit* shape_;
    LineLabel* prompt_;
};

}  // namespace fitscope::ui
