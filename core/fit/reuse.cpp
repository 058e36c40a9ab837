#include "core/fit/reuse.hpp"

#include <algorithm>

namespace fitscope::fit {
namespace {

using rewrite::Action;
using rewrite::Part;
using rewrite::PartId;

class ReuseFinder {
public:
    ReuseFinder(const rewrite::Source& source, const rewrite::Draft& draft,
                const rewrite::Step& step, std::vector<Reuse>& reuses)
        : source_(source), draft_(draft), step_(step), reuses_(reuses) {}

    void find() {
        const Part& input = draft_.inputOf(step_);
        switch (step_.action) {
            case Action::Slice:
                if (!step_.copies && source_.rowsAreRuns(input)) {
                    add(Reuse::Kind::View, input.bytes / input.rows() * step_.firstRow);
                }
                break;
            case Action::JoinRows:
                if (source_.rowsAreRuns(input)) {
                    addSlots();
                }
                break;
            case Action::JoinChannels:
                addConcat(tensorOf(input).rank() - 1);
                break;
            case Action::Pad:
                addPad();
                break;
            default:
                addOperator();
        }
    }

private:
    [[nodiscard]] const Tensor& tensorOf(const Part& part) const {
        return source_.network().tensors[part.tensor];
    }

    [[nodiscard]] bool isImage(const Part& part) const {
        const Tensor& tensor = tensorOf(part);
        return tensor.rank() == 4 && tensor.gridAxes == GridAxes{1, 2} && source_.rowsAreRuns(part);
    }

    void add(Reuse::Kind kind, Bytes distance) {
        reuses_.push_back({kind, step_.inputs[0], distance});
    }

    void addSlots() {
        Bytes before = 0;
        for (const PartId id : step_.inputs) {
            reuses_.push_back({Reuse::Kind::Slot, id, before});
            before += draft_.parts[id].bytes;
        }
    }

    // Each pixel must land wholly in front of its source.
    void addConcat(int axis) {
        const Part& output = draft_.outputOf(step_);
        const Shape shape = shapeOf(source_.network(), output);
        const std::int64_t pixels = elementCount(std::span(shape).first(axis));
        if (pixels == 1) {
            addSlots();
        } else if (axis == 3 && isImage(output)) {
            Bytes end = 0;
            for (const PartId id : step_.inputs) {
                const Bytes pixel = draft_.parts[id].bytes / pixels;
                end += pixel;
                reuses_.push_back({Reuse::Kind::Lead, id,
                                   ((pixels - 1) * ((output.bytes / pixels) - pixel)) + end});
            }
        }
    }

    // Each row must, as CMSIS-NN moves it with one memcpy.
    void addPad() {
        const Part& input = draft_.inputOf(step_);
        const Part& output = draft_.outputOf(step_);
        if (isImage(output)) {
            const Bytes pixel = output.bytes / output.rows() / output.grid[kColumns];
            const GridSize& after = step_.border.after;
            const Bytes trailing =
                pixel * ((after[kRows] * output.grid[kColumns]) + after[kColumns]);
            add(Reuse::Kind::Lead,
                output.bytes - trailing - input.bytes + (input.bytes / input.rows()));
        }
    }

    void addElementwise(const Operator& op) {
        const Part& output = draft_.outputOf(step_);
        const bool narrows = op.role == Role::Quantize && tensorOf(output).type == DataType::Int8;
        const bool alike = std::ranges::all_of(step_.inputs, [&](PartId id) {
            const Part& input = draft_.parts[id];
            return tensorOf(input).shape == tensorOf(output).shape &&
                   (narrows || input.bytes == output.bytes);
        });
        for (const PartId id : alike ? step_.inputs : std::vector<PartId>()) {
            reuses_.push_back({Reuse::Kind::InPlace, id});
        }
    }

    void addOperator() {
        const Operator& op = source_.operatorOf(step_);
        const Node& node = source_.nodeOf(step_);
        const Part& input = draft_.inputOf(step_);
        const Part& output = draft_.outputOf(step_);
        if (op.role == Role::Conv || node.isTfLiteCustom() || input.bytes == 0 ||
            source_.network().inputOf(op).value != node.input(0)) {
            return;
        }
        const bool readsNoConstant = node.inputs.size() == step_.inputs.size();
        const bool copiesBytes = std::ranges::all_of(step_.inputs, [&](PartId id) {
            return tensorOf(draft_.parts[id]).quantization == tensorOf(output).quantization &&
                   std::ranges::count(step_.inputs, id) == 1;
        });
        if (listsWord("RESHAPE SQUEEZE EXPAND_DIMS", node.type) && input.bytes == output.bytes) {
            add(Reuse::Kind::View, 0);
        } else if (node.type == "CONCATENATION" && readsNoConstant && copiesBytes &&
                   op.fused.empty()) {
            addConcat(op.axis);
        } else if (op.role == Role::Pad && source_.rowRuleOf(step_)) {
            addPad();
        } else if (node.type == "DEQUANTIZE" && tensorOf(input).type == DataType::Int8) {
            add(Reuse::Kind::Lead, output.bytes - input.bytes + 1);
        } else if (readsNoConstant &&
                   listsWord("ADD SUB MUL RELU RELU6 LOGISTIC TANH HARD_SWISH LEAKY_RELU QUANTIZE",
                             node.type)) {
            addElementwise(op);
        }
    }

    const rewrite::Source& source_;
    const rewrite::Draft& draft_;
    const rewrite::Step& step_;
    std::vector<Reuse>& reuses_;
};

}  // namespace

void listReuses(const rewrite::Source& source, const rewrite::Draft& draft,
                const rewrite::Step& step, std::vector<Reuse>& reuses) {
    if (!step.inputs.empty() && step.outputs.size() == 1) {
        ReuseFinder(source, draft, step, reuses).find();
    }
}

}  // namespace fitscope::fit
