#include "core/analysis/retelling.hpp"

#include <algorithm>
#include <set>

#include "core/base/encoding.hpp"
#include "core/base/sizes.hpp"
#include "core/base/text.hpp"

namespace fitscope {
namespace {

class Reteller {
public:
    Reteller(const ModelVariant& base, const rewrite::Source& source, const fit::Rung& rung)
        : base_(base),
          source_(source),
          network_(source.network()),
          rung_(rung),
          draft_(rung.draft),
          numbers_(network_.size()) {
        // The runtime may fuse more than the rewriter does.
        const std::vector<std::optional<OpId>> ops = operatorsOfNodes(*base.model, base.network);
        OpId next = base.network.ops().last;
        for (OpId at = network_.ops().last; at >= 0; --at) {
            const std::optional<NodeId>& node = network_.operators[at].mainNode;
            next = node && node->body == 0 ? ops[node->index].value_or(next) : next;
            numbers_[at] = next;
        }
    }

    [[nodiscard]] Origin originOf(const rewrite::Step& step) const {
        return {numbers_[step.op], step.region, step.piece, !step.runsOperator()};
    }

    [[nodiscard]] CutRegion regionAt(int index) const {
        const fit::Recipe& recipe = rung_.recipes[index];
        std::vector<const rewrite::Step*> own;
        rewrite::Draft alone{draft_.parts};
        for (const rewrite::Step& step : draft_.steps) {
            if (step.region == index && step.runsOperator()) {
                own.push_back(&step);
                alone.steps.push_back(step);
            }
        }
        const auto opOf = [](const rewrite::Step* step) { return step->op; };
        const rewrite::Step* last = std::ranges::max(own, {}, opOf);
        const auto bands =
            recipe.banding.keepsRows ? CutRegion::Kind::KeptRows : CutRegion::Kind::RecomputedHalos;
        CutRegion region{recipe.byChannels ? CutRegion::Kind::Channels : bands,
                         {},
                         network_.tensors[draft_.inputOf(*own.front()).tensor],
                         network_.tensors[draft_.outputOf(*last).tensor]};
        region.reads.resize(recipe.banding.count);
        region.makes.resize(recipe.banding.count);
        std::set<OpId> counted;
        std::set<OpId> numbers;
        region.extraMacs = macsOf(network_, alone);
        for (const rewrite::Step* step : own) {
            if (step->op == own.front()->op) {
                region.reads[step->piece] = step->reads;
            }
            if (step->op == last->op) {
                region.makes[step->piece] = step->makes;
            }
            numbers.insert(numbers_[step->op]);
            if (counted.insert(step->op).second) {
                region.extraMacs -= source_.operatorOf(*step).macs;
            }
        }
        region.operators.assign(numbers.begin(), numbers.end());
        return region;
    }

    [[nodiscard]] std::string sentenceFor(const CutRegion& region) const {
        std::vector<std::string> types;
        for (const OpId op : region.operators) {
            if (const std::string type = shortened(base_.network.operators[op].type);
                !contains(types, type)) {
                types.push_back(type);
            }
        }
        const bool several = region.operators.size() > 1;
        const std::string start =
            fmt::format("Operator{} {} ({}) run{} in {}", several ? "s" : "", region.numbers(),
                        listInWords(types, 4), several ? "" : "s", region.pieces());
        if (region.kind == CutRegion::Kind::Channels) {
            return start + ".";
        }
        if (region.extraMacs <= 0) {
            return start + (region.kind == CutRegion::Kind::KeptRows
                                ? " of rows, which hand on the rows that they share."
                                : " of rows.");
        }
        return fmt::format("{} of rows, which compute the rows that they share again.", start);
    }

    [[nodiscard]] std::vector<std::string> wholeGraphSentences() const {
        std::vector<std::string> sentences;
        sentences.reserve(rung_.recomputed.size());
        for (const TensorId id : rung_.recomputed) {
            sentences.push_back(fmt::format(
                "The skip '{}' ({}) is computed again where it is needed, and no longer held.",
                shortened(network_.tensors[id].name), formatSize(network_.tensors[id].bytes())));
        }
        if (rung_.foldedPads > 0) {
            sentences.push_back(fmt::format("The convolutions take over the padding of {}.",
                                            counted(rung_.foldedPads, "PAD operator")));
        }
        return sentences;
    }

    // A classifier's few outputs could hide a wrong row, so feature maps are compared too.
    [[nodiscard]] std::vector<std::string> probes() const {
        constexpr std::int64_t kLarge = 1024;
        std::vector<std::string> names;
        std::string lastLarge;
        for (const rewrite::Step& step : draft_.steps) {
            if (step.outputs.size() != 1 || !draft_.outputOf(step).isOriginal) {
                continue;
            }
            const Tensor& tensor = network_.tensors[draft_.outputOf(step).tensor];
            if (tensor.value != ValueId::None && step.region != kNone) {
                names.push_back(source_.model()[tensor.value].name);
            }
            if (tensor.value != ValueId::None && tensor.elements() >= kLarge &&
                tensor.pixels() > 1) {
                lastLarge = source_.model()[tensor.value].name;
            }
        }
        if (!lastLarge.empty() && !contains(names, lastLarge)) {
            names.push_back(lastLarge);
        }
        return names;
    }

private:
    const ModelVariant& base_;
    const rewrite::Source& source_;
    const Network& network_;
    const fit::Rung& rung_;
    const rewrite::Draft& draft_;
    std::vector<OpId> numbers_;  // By operator of the source.
};

std::vector<std::string> editSentences(const ModelVariant& base, const fit::Rung& rung) {
    const Model& model = *base.model;
    std::vector<std::string> sentences;
    for (const ValueId id : model.main().inputs) {
        const bool fixes =
            model.reshaped || (model.format == Format::Onnx && !rung.draft.keepsEveryOperator());
        if (fixes && model[id].shape && model[id].shape != model[id].declared.fixedShape()) {
            sentences.push_back(fmt::format("The input '{}' is fixed at {}.",
                                            shortened(model[id].name),
                                            formatShape(model[id].shape.value(), "×")));
        }
    }
    if (std::ranges::count(model.values, true, &Value::removed) > 0) {
        sentences.emplace_back(
            "The inputs and outputs are integers, which the application converts.");
    }
    if (base.crops) {
        const auto listOf = [&](int axis) {
            return formatShape(base.crops.value().origins.at(axis), ", ");
        };
        sentences.push_back(fmt::format(
            "Run it on {}, which begin at rows {} and columns {}, and take each output pixel from "
            "the crop whose centre is nearest. {}",
            counted(base.crops->count(), "crop"), listOf(kRows), listOf(kColumns),
            base.crops->effect()));
    }
    return sentences;
}

}  // namespace

Rewriting retell(const ModelVariant& base, const rewrite::Source& source, const fit::Rung& rung,
                 const PlanOptions& options, write::Written written) {
    const Reteller reteller(base, source, rung);
    Rewriting told{.content = std::make_shared<const Patchwork>(std::move(written.content)),
                   .original = base.model,
                   .steps = editSentences(base, rung),
                   .probes = reteller.probes(),
                   .cutsMemory = !rung.offsets.empty() || !rung.draft.keepsEveryOperator(),
                   .originalMacs = base.network.macs(),
                   .originalOperators = base.network.size(),
                   .crops = base.crops,
                   .warnings = base.model->warnings};
    std::ranges::copy(base.warnings, std::back_inserter(told.warnings));
    std::ranges::move(reteller.wholeGraphSentences(), std::back_inserter(told.steps));
    for (int index = 0; index < countOf(rung.recipes); ++index) {
        told.regions.push_back(reteller.regionAt(index));
        told.steps.push_back(reteller.sentenceFor(told.regions.back()));
    }
    for (const int step : written.stepOfNode) {
        told.origins.push_back(step == kNone
                                   ? std::nullopt
                                   : std::optional(reteller.originOf(rung.draft.steps[step])));
    }
    if (!rung.offsets.empty()) {
        told.plan = options.sharing;
        told.steps.push_back(
            fmt::format("An offline memory plan places each tensor, by the {} rules.",
                        nameOf(options.sharing)));
    }
    if (options.strip && base.model->format == Format::TfLite) {
        told.steps.emplace_back("The names and ranges of its tensors are left out.");
    }
    return told;
}

void restoreNames(Model& model, const rewrite::Source& source, const fit::Rung& rung,
                  const Rewriting& rewriting) {
    if (model.format != Format::TfLite) {
        return;
    }
    auto next = rung.draft.steps.begin();
    for (Node& node : model.bodies.front().nodes) {
        const rewrite::Step& step = *next++;
        if (step.outputs.size() != 1 || node.outputs.size() != 1 ||
            node.outputs[0] == ValueId::None) {
            continue;
        }
        const rewrite::Part& part = rung.draft.outputOf(step);
        const ValueId value = source.network().tensors[part.tensor].value;
        if (value == ValueId::None) {
            continue;
        }
        node.name = source.model()[value].name;
        if (!part.isOriginal) {
            static constexpr std::array kMoves = {
                "", "", "rows for ", "joined for ", "joined for ", "padded for "};
            const std::string piece = step.piece == kNone
                                          ? "again"
                                          : rewriting.regions[step.region].pieceName(step.piece);
            const bool nested = step.piece == kNone && !step.runsOperator();
            node.name += nested
                             ? " [first pieces]"
                             : fmt::format(" [{}{}]",
                                           kMoves.at(static_cast<std::size_t>(step.action)), piece);
        }
        model[node.outputs[0]].name = node.name;
    }
}

}  // namespace fitscope
