#include "app/state/selection.hpp"

#include <algorithm>

#include "core/base/text.hpp"

namespace fitscope::ui {
namespace {

std::string searchTextOf(const Network& network, const Operator& op) {
    std::string text = op.name + "\n" + op.type + "\n" + join(op.fusedNames(), "\n");
    for (const TensorId id : op.outputs) {
        const Tensor& tensor = network.tensors[id];
        text += "\n" + tensor.name + "\n" + (tensor.shape ? formatShape(*tensor.shape) : "");
    }
    return lowercase(text);
}

}  // namespace

Selection::Selection(const Document& document) : document_(document) {
    connect(&document, &Document::modelOpened, this, [this] {
        facts_.reset();
        selected_ = {};
        hovered_ = {};
        hits_.clear();
    });
    connect(&document, &Document::snapshotChanged, this, &Selection::followSnapshot);
}

Item Selection::counterpartIn(const Analysis& analysis) const {
    const Model& model = analysis.model();
    const Network& network = analysis.network();
    if (!facts_ || facts_->model->path != model.path || facts_->model->stamp != model.stamp) {
        return {};
    }
    if (selected_.kind == Item::Kind::Tensor) {
        const ValueId value = facts_->network->tensors[selected_.tensor].value;
        const auto found = std::ranges::find(network.tensors, value, &Tensor::value);
        return value == ValueId::None || found == network.tensors.end()
                   ? Item()
                   : Item::ofTensor(static_cast<TensorId>(found - network.tensors.begin()));
    }
    const std::optional<NodeId>& node = facts_->network->operators[selected_.op].mainNode;
    // A rewrite may have moved the node, but what it makes stays.
    const auto isSame = [&](NodeId other) {
        return model[other].outputs == (*facts_->model)[node.value()].outputs;
    };
    for (const OpId op : network.ops()) {
        if (node && std::ranges::any_of(network.operators[op].nodes, isSame)) {
            return {selected_.kind, op};
        }
    }
    return {};
}

void Selection::followSnapshot() {
    const Analysis& analysis = document_.analysis();
    if (facts_ != analysis.facts) {
        if (!automatic_ && selected_.any()) {
            selected_ = counterpartIn(analysis);
            automatic_ = !selected_.any();
        }
        automatic_ = automatic_ || !facts_;
        facts_ = analysis.facts;
        hovered_ = {};
        findHits();
    }
    if (automatic_) {
        const Stage& worst = analysis.plan.stages[analysis.worstStage()];
        selected_ = worst.troubled() ? Item::ofStageAt(worst.ops.first)
                                     : Item::ofOperator(facts_->peakOperator);
    }
    emit changed();
}

void Selection::select(Item item) {
    if (!facts_) {
        return;
    }
    automatic_ = false;
    selected_ = item;
    emit changed();
    emit chosen();
}

void Selection::hover(Item item) {
    if (std::exchange(hovered_, item) != item) {
        emit hoverChanged();
    }
}

void Selection::selectPeak() {
    if (facts_) {
        select(Item::ofOperator(facts_->peakOperator));
    }
}

OpId Selection::nextAmong(const std::vector<OpId>& ops, int direction) const {
    const int here = selected_.any() ? operatorsOf(document_.analysis(), selected_).first : -1;
    if (direction > 0) {
        const auto next = std::ranges::upper_bound(ops, here);
        return next == ops.end() ? ops.front() : *next;
    }
    const auto next = std::ranges::lower_bound(ops, here);
    return next == ops.begin() ? ops.back() : *(next - 1);
}

void Selection::selectBroken(int direction) {
    if (!facts_) {
        return;
    }
    std::vector<OpId> starts;
    for (const Stage& stage : document_.analysis().plan.stages) {
        if (stage.troubled()) {
            starts.push_back(stage.ops.first);
        }
    }
    if (!starts.empty()) {
        select(Item::ofStageAt(nextAmong(starts, direction)));
    }
}

void Selection::selectHit(int direction) {
    if (!hits_.empty()) {
        select(Item::ofOperator(nextAmong(hits_, direction)));
    }
}

void Selection::step(int direction) {
    if (!facts_) {
        return;
    }
    const OpRange ops = operatorsOf(document_.analysis(), selected_);
    const OpId op(
        std::clamp(direction > 0 ? ops.last + 1 : ops.first - 1, 0, facts_->network->size() - 1));
    select(selected_.kind == Item::Kind::Stage ? Item::ofStageAt(op) : Item::ofOperator(op));
}

void Selection::search(const QString& text) {
    searched_ = text.trimmed();
    findHits();
    if (hits_.empty()) {
        emit changed();
    } else {
        select(Item::ofOperator(hits_.front()));
    }
}

void Selection::findHits() {
    hits_.clear();
    if (searched_.isEmpty() || !facts_) {
        return;
    }
    const std::string wanted = lowercase(replaceAll(searched_.toStdString(), "×", "x"));
    const Network& network = *facts_->network;
    for (const OpId op : network.ops()) {
        if (mentions(searchTextOf(network, network.operators[op]), wanted)) {
            hits_.push_back(op);
        }
    }
}

}  // namespace fitscope::ui
