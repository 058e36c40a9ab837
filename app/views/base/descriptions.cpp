#include "app/views/base/descriptions.hpp"

#include <QStringList>

#include "app/state/qt_text.hpp"
#include "core/base/encoding.hpp"
#include "core/report/sentences.hpp"

namespace fitscope::ui {
namespace {

QString stageTitle(const Analysis& analysis, int index) {
    const Stage& stage = analysis.plan.stages[index];
    const QString name = "Stage " + QString::number(index);
    const std::optional<Bytes> budget = analysis.settings.target.usable().fast;
    if (stage.fits) {
        return name + ", " + toQt(qualifiedSize(analysis, stage.fastBytes));
    }
    const bool over = budget && stage.fastBytes > *budget;
    return "✕ " + name +
           (over ? ", " + needText(stage.fastBytes - *budget) + " over" : " is broken");
}

}  // namespace

QString shapeText(const Tensor& tensor) {
    return (tensor.shape ? toQt(formatShape(*tensor.shape, "×")) : "unknown shape,") + " " +
           toQt(nameOf(tensor.type));
}

QString operatorText(const Network& network, OpId op) {
    return QString::number(op) + " " + plain(shortened(network.operators[op].type));
}

QString titleOf(const Analysis& analysis, Item item) {
    switch (item.kind) {
        case Item::Kind::Operator:
            return "Operator " + operatorText(analysis.network(), item.op) +
                   (item.op == analysis.facts->peakOperator && analysis.facts->unscheduledBytes > 0
                        ? ", the peak"
                        : "");
        case Item::Kind::Tensor:
            return "Tensor " + plain(shortened(analysis.network().tensors[item.tensor].name));
        case Item::Kind::Stage:
            return stageTitle(analysis, analysis.plan.stageOf(item.op));
        case Item::Kind::None:
            break;
    }
    return {};
}

QString summaryOf(const Analysis& analysis, Item item) {
    const Network& network = analysis.network();
    QStringList lines = {titleOf(analysis, item)};
    if (item.kind == Item::Kind::Operator) {
        const Operator& op = network.operators[item.op];
        lines << plain(shortened(op.name));
        lines << (op.outputs.empty() ? QString() : shapeText(network.outputOf(op)));
        lines << "Alive here, unscheduled: " + exactSizeText(analysis.facts->liveBytes[item.op]);
    } else if (item.kind == Item::Kind::Tensor) {
        const Tensor& tensor = network.tensors[item.tensor];
        lines << shapeText(tensor) << (tensor.shape ? exactSizeText(tensor.bytes()) : QString());
    } else if (item.kind == Item::Kind::Stage) {
        const int stage = analysis.plan.stageOf(item.op);
        lines << "Needs " + exactSizeText(analysis.plan.stages[stage].fastBytes);
        lines << plain(tileCaption(analysis, stage));
    }
    lines.removeAll(QString());
    return lines.join('\n');
}

}  // namespace fitscope::ui
