#include <algorithm>

#include "core/base/text.hpp"
#include "core/ops/meaning.hpp"
#include "core/write/onnx_graph.hpp"

namespace fitscope::write {
namespace {

void dropAttributes(onnx::NodeProto& node, std::string_view names) {
    auto& all = *node.mutable_attribute();
    all.erase(std::remove_if(all.begin(), all.end(),
                             [&](const auto& each) { return listsWord(names, each.name()); }),
              all.end());
}

void setIntegers(onnx::NodeProto& node, const std::string& name, const Shape& numbers) {
    dropAttributes(node, name);
    onnx::AttributeProto& attribute = *node.add_attribute();
    attribute.set_name(name);
    attribute.set_type(onnx::AttributeProto::INTS);
    attribute.mutable_ints()->Add(numbers.begin(), numbers.end());
}

class OnnxWriter {
public:
    OnnxWriter(const Order& order, OnnxFile& file)
        : source_(order.source),
          model_(order.source.model()),
          network_(order.source.network()),
          draft_(order.draft),
          file_(file),
          graph_(model_, file) {
        for (const Node& node : model_.main().nodes) {
            const bool converts = node.domain.empty() && !node.inlined && !node.outputs.empty() &&
                                  listsWord("QuantizeLinear DequantizeLinear", node.type) &&
                                  quantizationOf(model_, node).scale;
            if (converts) {
                converters_.emplace(
                    roleOf(node) == Role::Quantize ? node.outputs[0] : node.input(0), &node);
            }
        }
    }

    std::vector<int> write(bool fixesShapes) {
        for (int index = 0; index < countOf(draft_.steps); ++index) {
            const rewrite::Step& step = draft_.steps[index];
            graph_.beginStep(index);
            if (step.action == rewrite::Action::Keep) {
                keep(step);
            } else if (step.action == rewrite::Action::Redo) {
                redo(step);
            } else {
                addHelper(step);
            }
        }
        return graph_.finish(fixesShapes);
    }

private:
    [[nodiscard]] ValueId valueOf(rewrite::PartId id) const {
        return network_.tensors[draft_.parts[id].tensor].value;
    }

    std::string pieceName(const std::string& name, const rewrite::Step& step) {
        return graph_.freshName(
            step.piece == kNone ? name + "_again" : fmt::format("{}_band{}", name, step.piece + 1));
    }

    // `maker` is the step that makes it, or any if that has been written.
    const std::string& nameOf(rewrite::PartId id, const rewrite::Step& maker) {
        std::string& name = names_[id];
        if (name.empty()) {
            const std::string& own = graph_.nameOf(valueOf(id));
            name = draft_.parts[id].isOriginal ? own : pieceName(own, maker);
        }
        return name;
    }

    void keep(const rewrite::Step& step) {
        for (const rewrite::PartId id : step.outputs) {
            if (valueOf(id) != ValueId::None) {
                graph_.require(graph_.nameOf(valueOf(id)));
            }
        }
    }

    // All that lead, and then all that trail.
    [[nodiscard]] Shape padsOf(const rewrite::Step& step, bool everyAxis) const {
        const Tensor& tensor = network_.tensors[draft_.inputOf(step).tensor];
        Shape pads;
        for (const GridSize& side : {step.border.before, step.border.after}) {
            for (int axis = 0; axis < tensor.rank(); ++axis) {
                if (contains(tensor.gridAxes, axis)) {
                    pads.push_back(side[axis == tensor.gridAxes[kRows] ? kRows : kColumns]);
                } else if (everyAxis) {
                    pads.push_back(0);
                }
            }
        }
        return pads;
    }

    void setGeometry(onnx::NodeProto& node, const rewrite::Step& step) {
        constexpr int kSizes = 3;
        const Operator& op = source_.operatorOf(step);
        if (op.role == Role::Pad && node.input_size() < 2) {
            setIntegers(node, file_.opset() < 2 ? "paddings" : "pads", padsOf(step, true));
        } else if (op.role == Role::Pad) {
            node.set_input(1, graph_.integers(padsOf(step, true)));
            while (node.input_size() > 3) {  // Its list of axes.
                node.mutable_input()->RemoveLast();
            }
        } else if (op.reach == Reach::Slide) {
            dropAttributes(node, "auto_pad ceil_mode");
            setIntegers(node, "pads", padsOf(step, false));
        } else if (op.role == Role::Resize && node.input_size() > kSizes &&
                   !node.input(kSizes).empty()) {
            node.set_input(kSizes, graph_.integers(shapeOf(network_, draft_.outputOf(step))));
        }
    }

    void redo(const rewrite::Step& step) {
        const Operator& op = source_.operatorOf(step);
        std::map<std::string, std::string> renamed;
        for (int at = 0; at < countOf(op.inputs); ++at) {
            renamed[graph_.nameOf(network_.tensors[op.inputs[at]].value)] =
                nameOf(step.inputs[at], step);
        }
        const std::vector<int> nodes = source_.nodesBehind(op);
        for (const int index : nodes) {
            onnx::NodeProto node = graph_.original(model_.main().nodes[index]);
            for (std::string& name : *node.mutable_input()) {
                name = renamed.contains(name) ? renamed[name] : name;
            }
            const std::string made = node.output(0);
            node.set_output(0, renamed[made] = index == nodes.back() ? nameOf(step.outputs[0], step)
                                                                     : pieceName(made, step));
            node.set_name(pieceName(node.name().empty() ? node.op_type() : node.name(), step));
            if (index == op.mainNode.value().index) {
                setGeometry(node, step);
            }
            graph_.add(std::move(node));
        }
    }

    void convert(const Node& like, const char* type, const std::string& from,
                 const std::string& to) {
        onnx::NodeProto node;
        node.set_op_type(type);
        node.set_name(graph_.freshName(to + "_" + type));
        *node.mutable_input() = graph_.original(like).input();
        node.set_input(0, from);
        node.add_output(to);
        graph_.add(std::move(node));
    }

    // Tools take an operator as quantized only between a DequantizeLinear and a QuantizeLinear.
    void addHelper(const rewrite::Step& step) {
        const rewrite::Part& output = draft_.outputOf(step);
        const Tensor& tensor = network_.tensors[output.tensor];
        const auto found = converters_.find(tensor.value);
        // Without a zero point, QuantizeLinear would make uint8.
        const bool wraps =
            found != converters_.end() &&
            (found->second->input(2) != ValueId::None || tensor.type == DataType::UInt8);
        const std::string result = nameOf(step.outputs[0], step);
        onnx::NodeProto node;
        node.set_op_type(step.action == rewrite::Action::Slice ? "Slice" : "Concat");
        node.set_name(graph_.freshName(result + "_" + node.op_type()));
        for (const rewrite::PartId id : step.inputs) {
            node.add_input(wraps ? graph_.freshName(nameOf(id, step) + "_real") : nameOf(id, step));
            if (wraps) {
                convert(*found->second, "DequantizeLinear", nameOf(id, step),
                        *node.input().rbegin());
            }
        }
        const std::string made = wraps ? graph_.freshName(result + "_real") : result;
        node.add_output(made);
        if (step.action == rewrite::Action::Slice) {
            for (const auto& [name, number] : {std::pair{"starts", step.firstRow},
                                               {"ends", step.firstRow + output.rows()},
                                               {"axes", tensor.gridAxes[kRows]}}) {
                if (file_.opset() < 10) {
                    setIntegers(node, name, {number});
                } else {
                    node.add_input(graph_.integers({number}));
                }
            }
        } else {
            onnx::AttributeProto& axis = *node.add_attribute();
            axis.set_name("axis");
            axis.set_type(onnx::AttributeProto::INT);
            axis.set_i(tensor.gridAxes[kRows]);
        }
        graph_.add(std::move(node));
        if (wraps) {
            convert(*found->second, "QuantizeLinear", made, result);
        }
    }

    const rewrite::Source& source_;
    const Model& model_;
    const Network& network_;
    const rewrite::Draft& draft_;
    OnnxFile& file_;
    OnnxGraph graph_;
    std::map<ValueId, const Node*> converters_;  // A node that has the value's scale.
    std::map<rewrite::PartId, std::string> names_;
};

}  // namespace

Written writeOnnx(const Order& order) {
    const Model& model = order.source.model();
    OnnxFile file(model);
    const bool hasFreeLength = std::ranges::any_of(model.main().inputs, [&](ValueId id) {
        const auto axes = model[id].declared.axes.value_or(std::vector<DeclaredAxis>(2));
        const Shape shape = model[id].shape.value_or(Shape());
        for (int axis = 0; axis < std::min(countOf(axes), countOf(shape)); ++axis) {
            if (!axes[axis].size && (axis > 0 || shape[axis] != 1)) {
                return true;
            }
        }
        return false;
    });
    std::vector<int> steps =
        OnnxWriter(order, file)
            .write(model.reshaped || hasFreeLength || !order.draft.keepsEveryOperator());
    return {file.content(), std::move(steps)};
}

}  // namespace fitscope::write
