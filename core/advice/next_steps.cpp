#include "core/advice/next_steps.hpp"

#include <map>

#include "core/base/text.hpp"
#include "core/graph/skips.hpp"
#include "core/run/run.hpp"

namespace fitscope {
namespace {

std::int64_t channelsIn(const Tensor& tensor) {
    const int axis = channelAxis(tensor);
    if (axis == kNone) {
        return tensor.rank() > 0 ? tensor.shape.value().back() : 1;
    }
    return tensor.shape.value()[axis];
}

bool isLayer(const Operator& op) {
    return hasFilter(op.role) && !op.inputs.empty() && !op.outputs.empty();
}

// What its node makes names a layer in both models, however the operators are numbered.
std::vector<ValueId> layerKey(const Analysis& analysis, const Operator& op) {
    return op.mainNode ? analysis.model()[*op.mainNode].outputs : std::vector<ValueId>();
}

std::vector<ChannelChange> channelChanges(const Analysis& before, const Analysis& after) {
    std::map<std::vector<ValueId>, const Operator*> layers;
    for (const Operator& op : before.network().operators) {
        if (isLayer(op) && op.mainNode) {
            layers[layerKey(before, op)] = &op;
        }
    }
    std::vector<ChannelChange> changes;
    for (const OpId index : after.network().ops()) {
        const Operator& op = after.network().operators[index];
        if (!isLayer(op)) {
            continue;
        }
        ChannelChange change{.op = index,
                             .name = op.name,
                             .inputs = channelsIn(after.network().inputOf(op)),
                             .outputs = channelsIn(after.network().outputOf(op))};
        if (const auto old = layers.find(layerKey(after, op)); old != layers.end()) {
            change.inputsBefore = channelsIn(before.network().inputOf(*old->second));
            change.outputsBefore = channelsIn(before.network().outputOf(*old->second));
        }
        if (change.inputs != change.inputsBefore || change.outputs != change.outputsBefore) {
            changes.push_back(std::move(change));
        }
    }
    return changes;
}

std::pair<Deliverable, std::string> stepOfRetraining(const Analysis& before, const Remedy& remedy) {
    const Settings& settings = remedy.result->settings;
    const std::string size =
        settings.inputShapes == before.settings.inputShapes
            ? ""
            : "at an input of " + formatShape(settings.inputShapes.back().shape, "×");
    if (!remedy.channels.empty()) {
        return {Deliverable::Channels,
                fmt::format("Retrain {}{}with new channel counts in {}.", size,
                            size.empty() ? "" : ", ", counted(countOf(remedy.channels), "layer"))};
    }
    if (!size.empty() && settings.whatIf.keepsWeights()) {
        return {Deliverable::ModelFile, fmt::format("Retrain or fine-tune {}. To try the present "
                                                    "weights at that size first, save the model.",
                                                    size)};
    }
    return {Deliverable::Nothing,
            fmt::format("Make this change in the model's source, and retrain{}{}.",
                        size.empty() ? "" : " ", size)};
}

std::pair<Deliverable, std::string> stepOf(const Analysis& before, const Remedy& remedy) {
    const Analysis& result = *remedy.result;
    const WhatIf& whatIf = result.settings.whatIf;
    if (remedy.group == RemedyGroup::NotEnough) {
        return {Deliverable::Nothing, "Combine it with another change."};
    }
    if (remedy.retraining) {
        return stepOfRetraining(before, remedy);
    }
    if (whatIf.asInt8 && !before.settings.whatIf.asInt8) {
        return {Deliverable::Nothing,
                "Quantize it with your framework, and open the result to confirm."};
    }
    if (whatIf != before.settings.whatIf && remedy.group < RemedyGroup::OtherRuntime &&
        whatIf.keepsWeights()) {
        return {Deliverable::ModelFile,
                whatIf.crop ? "Save the model at the crop's size, and run it once for each crop."
                            : "Save the new model, and use it in place of the original."};
    }
    if (checkExportable(result)) {
        return {Deliverable::Firmware, "Export it for your firmware, with these settings."};
    }
    return {Deliverable::Nothing, "Build with these settings."};
}

}  // namespace

void addNextStep(const Analysis& before, Remedy& remedy) {
    if (remedy.retraining && remedy.result->settings.whatIf != before.settings.whatIf) {
        remedy.channels = channelChanges(before, *remedy.result);
    }
    std::tie(remedy.deliverable, remedy.nextStep) = stepOf(before, remedy);
}

}  // namespace fitscope
