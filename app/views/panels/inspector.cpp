#include "app/views/panels/inspector.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "app/state/qt_text.hpp"
#include "app/views/base/descriptions.hpp"
#include "app/views/base/text_pane.hpp"
#include "app/views/base/widgets.hpp"
#include "app/views/plots/tile_view.hpp"
#include "core/analysis/tile_geometry.hpp"
#include "core/base/encoding.hpp"
#include "core/base/text.hpp"

namespace fitscope::ui {
namespace {

constexpr int kMostListed = 12;

RichText::Piece termPiece(const QString& label, std::string_view term) {
    return {label, {}, toQt(meaningOf(term))};
}

RichText::Piece tensorLink(const std::string& name, TensorId id) {
    return {plain(shortened(name, 25)), id == TensorId::None ? Item() : Item::ofTensor(id),
            plain(shortened(name, 400))};
}

void writeRemainder(RichText& text, int count) {
    if (count > kMostListed) {
        text.remark(QString("And %1 more.").arg(count - kMostListed));
    }
}

void writeOperatorLinks(RichText& text, const Network& network, const std::vector<OpId>& ops) {
    std::vector<RichText::Piece> links;
    for (const OpId op : ops | std::views::take(kMostListed)) {
        links.push_back(
            {(links.empty() ? "Operator " : "") + operatorText(network, op), Item::ofOperator(op)});
    }
    text.links(links);
    writeRemainder(text, countOf(ops));
}

// The cause of the peak shows whatever is selected; other findings only where they apply.
void writeFindings(RichText& text, const Analysis& analysis, Item item) {
    const OpRange ops = operatorsOf(analysis, item);
    for (const Finding& finding : analysis.findings) {
        const bool first = &finding == &analysis.findings.front();
        const bool applies =
            item.kind == Item::Kind::Tensor
                ? contains(finding.tensors, item.tensor)
                : std::ranges::any_of(finding.operators, [&](OpId op) { return ops.holds(op); });
        if (first) {
            text.heading(analysis.lowerBoundsOnly ? "The peak, as far as is known"
                                                  : "Why the peak");
        }
        if (first || applies) {
            text.finding(analysis, finding);
        }
    }
}

void writeBuffers(RichText& text, const Analysis& analysis, OpRange ops, Memory pool) {
    const std::vector<int> alive = buffersAlive(analysis.plan, ops, pool);
    if (alive.empty()) {
        return;
    }
    text.heading(pool == Memory::Fast ? "In fast memory" : "In the slow pool");
    for (const int index : alive | std::views::take(kMostListed)) {
        const Buffer& buffer = analysis.plan.buffers[index];
        text.barRow(tensorLink(buffer.name, buffer.tensor), buffer.bytes,
                    analysis.plan.buffers[alive.front()].bytes);
    }
    writeRemainder(text, countOf(alive));
}

void writeStage(RichText& text, const Analysis& analysis, Item item) {
    const int index = analysis.plan.stageOf(item.op);
    const Stage& stage = analysis.plan.stages[index];
    text.paragraph(plain(capitalised(tileCaption(analysis, index))));
    text.paragraph("Needs " + toQt(qualifiedSize(analysis, stage.fastBytes)) + " of fast memory.");
    // In exact bytes, so that they add up.
    for (const auto& [name, bytes] : stage.parts()) {
        if (bytes > 0) {
            text.row({termPiece(toQt(capitalised(std::string(name))), name),
                      {toQt(formatExactSize(bytes))}});
        }
    }
    if (stage.fastBytes > 0) {
        text.row({{"In all"}, {toQt(formatExactSize(stage.fastBytes))}});
    }
    std::vector<OpId> ops(stage.ops.size());
    std::iota(ops.begin(), ops.end(), stage.ops.first);
    writeOperatorLinks(text, analysis.network(), ops);
    writeFindings(text, analysis, item);
    writeBuffers(text, analysis, stage.ops, Memory::Fast);
    writeBuffers(text, analysis, stage.ops, Memory::Slow);
    if (stage.traffic) {
        text.heading("For each inference");
        text.sizeRow(termPiece("Slow writes", "traffic"), stage.traffic->written);
        text.sizeRow(termPiece("Slow reads", "traffic"), stage.traffic->read);
        text.sizeRow(termPiece("Weight reads", "weight reads"), stage.weightReadBytes);
    }
}

void writeTensors(RichText& text, const QString& heading, const Network& network,
                  const std::vector<TensorId>& ids) {
    if (!ids.empty()) {
        text.heading(heading);
    }
    for (const TensorId id : ids | std::views::take(kMostListed)) {
        text.links({tensorLink(network.tensors[id].name, id), {shapeText(network.tensors[id])}});
    }
    writeRemainder(text, countOf(ids));
}

void writeAlive(RichText& text, const Analysis& analysis, OpId op) {
    const Network& network = analysis.network();
    std::vector<TensorId> alive = analysis.facts->lifetimes.aliveAt(op);
    std::ranges::stable_sort(alive, std::greater(),
                             [&](TensorId id) { return network.tensors[id].bytes(); });
    text.heading("Alive here, unscheduled: " + QString(analysis.lowerBoundsOnly ? "≥ " : "") +
                 sizeText(analysis.facts->liveBytes[op]));
    for (const TensorId id : alive | std::views::take(kMostListed)) {
        const Tensor& tensor = network.tensors[id];
        if (tensor.shape) {
            text.barRow(tensorLink(tensor.name, id), tensor.bytes(),
                        network.tensors[alive.front()].bytes());
        } else {
            text.row({tensorLink(tensor.name, id), {}, {"unknown"}});
        }
    }
    writeRemainder(text, countOf(alive));
}

void writeOperator(RichText& text, const Analysis& analysis, Item item) {
    const Network& network = analysis.network();
    const Operator& op = network.operators[item.op];
    if (!op.name.empty() || !op.fused.empty()) {
        text.remark(plain(shortened(op.name, 400)) +
                    (op.fused.empty() ? "" : "  + " + plain(listInWords(op.fusedNames()))));
    }
    const Item stage = Item::ofStageAt(item.op);
    text.links({{titleOf(analysis, stage), stage},
                {plain(capitalised(tileCaption(analysis, analysis.plan.stageOf(item.op))))}});
    writeFindings(text, analysis, item);
    writeAlive(text, analysis, item.op);
    writeTensors(text, "Reads", network, op.inputs);
    writeTensors(text, "Makes", network, op.outputs);
    if (op.macs > 0 || !op.weights.empty()) {
        text.heading("Work");
        text.row({termPiece("MACs", "MACs"),
                  {op.reach == Reach::Unsized ? "unknown" : toQt(formatMagnitude(op.macs))}});
        text.sizeRow({"Weights"}, network.weightBytes(op));
    }
}

void writeTensor(RichText& text, const Analysis& analysis, Item item) {
    const Network& network = analysis.network();
    const Tensor& tensor = network.tensors[item.tensor];
    const OpRange life = operatorsOf(analysis, item);
    text.remark(plain(shortened(tensor.name, 400)));
    text.row({{"Shape"}, {shapeText(tensor)}});
    text.row({{"Size"}, {tensor.shape ? exactSizeText(tensor.bytes()) : "unknown"}});
    text.row({{"Alive"}, {QString("operators %1 to %2").arg(life.first).arg(life.last)}});
    if (tensor.quantization && tensor.quantization->scale) {
        text.row({{"Scale"}, {QString::number(*tensor.quantization->scale)}});
        text.row({{"Zero point"}, {QString::number(tensor.quantization->zeroPoint.value_or(0))}});
    }
    const OpId maker = analysis.facts->lifetimes.born(item.tensor);
    text.heading(maker < 0 ? "An input of the model" : "Made by");
    if (maker >= 0) {
        writeOperatorLinks(text, network, {maker});
    }
    if (const std::vector<OpId>& readers = analysis.facts->readers[item.tensor]; !readers.empty()) {
        text.heading("Read by");
        writeOperatorLinks(text, network, readers);
    }
    if (contains(network.outputs, item.tensor)) {
        text.heading("An output of the model");
    }
    writeFindings(text, analysis, item);
}

void writeItem(RichText& text, const Analysis& analysis, Item item) {
    switch (item.kind) {
        case Item::Kind::Operator:
            writeOperator(text, analysis, item);
            break;
        case Item::Kind::Tensor:
            writeTensor(text, analysis, item);
            break;
        case Item::Kind::Stage:
            writeStage(text, analysis, item);
            break;
        case Item::Kind::None:
            text.remark("Click an operator, a tensor or a stage in any view.");
            writeFindings(text, analysis, item);
    }
}

}  // namespace

QWidget* makeInspector(Workspace& workspace) {
    auto* inspector = new QWidget;
    inspector->setBackgroundRole(QPalette::Base);
    inspector->setAutoFillBackground(true);
    auto* title = new LineLabel("inspected", LineLabel::Style::Bold, 1.1);
    title->setContentsMargins(10, 8, 10, 0);
    auto* tile = new TileView(workspace);
    auto* details = new TextPane(workspace, "inspector", "Inspector", [&workspace](RichText& text) {
        writeItem(text, workspace.document.analysis(), workspace.selection.selected());
    });
    QVBoxLayout* column = makeColumn(inspector);
    column->addWidget(title);
    column->addWidget(tile);
    column->addWidget(details, 1);
    QObject::connect(&workspace.selection, &Selection::changed, inspector, [=, &workspace] {
        const Analysis& analysis = workspace.document.analysis();
        const Item item = workspace.selection.selected();
        const OpId op = operatorsOf(analysis, item).first;
        title->setText(item.any() ? titleOf(analysis, item) : "Nothing is selected");
        tile->showStageAt(op);
        tile->setVisible(item.any() && item.kind != Item::Kind::Tensor &&
                         (analysis.plan.stages[analysis.plan.stageOf(op)].tile ||
                          analysis.facts->regionOf(op) != nullptr));
        details->rewrite();
    });
    QObject::connect(&workspace.selection, &Selection::chosen, details,
                     [details] { details->moveCursor(QTextCursor::Start); });
    return inspector;
}

}  // namespace fitscope::ui
