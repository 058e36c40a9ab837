#include "core/report/sentences.hpp"

#include "core/analysis/tile_geometry.hpp"
#include "core/base/encoding.hpp"
#include "core/base/sizes.hpp"
#include "core/base/text.hpp"
#include "core/settings/changes.hpp"

namespace fitscope {

std::string sentenceOf(const Headline& headline) {
    return fmt::format("{}. {} {}", headline.first, headline.second, headline.assumption);
}

std::string_view signOf(Tone tone) {
    static constexpr std::array kSigns = {"", "✓", "▲", "✕", "?"};
    return kSigns.at(static_cast<std::size_t>(tone));
}

std::string assumptionOf(const Target& target) {
    const bool hasKernels = runtimeOf(target.runtime).honours(option::kKernels);
    return fmt::format("Assumes the {} runtime{}.", target.runtime,
                       hasKernels ? fmt::format(" and {} kernels", nameOf(target.kernels)) : "");
}

std::string complaintOf(const Analysis& analysis, const Failure& failure) {
    const Target& target = analysis.settings.target;
    return fmt::format(
        "{} {}", failure.ofBoard ? "the " + shortened(target.board.value().name) : target.runtime,
        failure.complaint);
}

std::string runtimeSummary(const Runtime& runtime) {
    return fmt::format("{}. {}", runtime.name, runtime.wording.summary);
}

std::string modelSummary(const Analysis& analysis) {
    const Network& network = analysis.network();
    std::string text =
        fmt::format("{}: {}, {}", fileNameOf(analysis.model().path),
                    counted(network.size(), "operator"), nameOf(analysis.facts->type));
    if (network.inputs.size() != 1) {
        return text + ", " + counted(countOf(network.inputs), "input");
    }
    const std::optional<Shape>& shape = network.tensors[network.inputs.front()].shape;
    return text + ", input " + (shape ? shapeText(shape) : "of unknown shape");
}

std::vector<std::string> targetChanges(const Settings& own, const Settings& other) {
    std::vector<std::string> changes;
    if (own.target.runtime != other.target.runtime) {
        changes.push_back(own.target.runtime);
    }
    if (own.target.kernels != other.target.kernels && own.target.board == other.target.board) {
        changes.push_back(fmt::format("{} kernels", nameOf(own.target.kernels)));
    }
    if (own.target.board && own.target.board != other.target.board) {
        changes.push_back(own.target.board->name);
    } else if (own.target.budgets != other.target.budgets) {
        changes.push_back(targetSummary({.budgets = own.target.budgets}));
    }
    for (const Setting& setting : settingsTable()) {
        if (setting.concern == Concern::Plan && setting.differs(own, other) &&
            setting.differs(own, {})) {
            const std::string name(setting.text.option.substr(2));
            changes.push_back(setting.isFlag() ? name
                                               : name + " " + setting.print(own, {}).front());
        }
    }
    return changes;
}

std::string variantName(const Analysis& analysis) {
    return variantName(analysis, analysis);
}

std::string variantName(const Analysis& analysis, const Analysis& other) {
    const std::string file = fileNameOf(analysis.model().path);
    std::vector<std::string> changes = modelChanges(analysis.settings);
    std::ranges::move(targetChanges(analysis.settings, other.settings),
                      std::back_inserter(changes));
    return changes.empty() ? file : fmt::format("{} ({})", file, join(changes, ", "));
}

std::string targetSummary(const Target& target) {
    std::vector<std::string> parts;
    const Budgets& budgets = target.budgets;
    if (budgets.fast) {
        parts.push_back(formatNeed(*budgets.fast) + " fast");
    }
    if (budgets.slow) {
        parts.push_back(*budgets.slow == 0 ? "no slow pool" : formatNeed(*budgets.slow) + " slow");
    }
    if (budgets.flash) {
        parts.push_back(formatNeed(*budgets.flash) + " flash");
    }
    if (parts.empty()) {
        parts.emplace_back("no budget");
    }
    if (target.marginPercent > 0) {
        parts.push_back(fmt::format("{}% of each kept free", target.marginPercent));
    }
    if (!target.board) {
        return join(parts, ", ");
    }
    return fmt::format("{}{}: {}", target.board->name, target.edited() ? " (edited)" : "",
                       join(parts, ", "));
}

std::string operatorPhrase(const Network& network, OpId op) {
    const Operator& named = network.operators.at(op);
    return fmt::format("operator {} ({}{}{})", op, shortened(named.type),
                       named.name.empty() ? "" : " ", shortened(named.name));
}

std::string stageTypes(const Network& network, const Stage& stage) {
    std::string first = shortened(network.operators.at(stage.ops.first).type);
    if (stage.ops.size() == 1) {
        return first;
    }
    return fmt::format("{} and {} more", first, stage.ops.size() - 1);
}

std::string shapeText(const std::optional<Shape>& shape) {
    return shape ? formatShape(*shape, "×") : "unknown";
}

std::string shareText(double share) {
    constexpr double kLeastPrinted = 0.0005;
    return share > 0 && share < kLeastPrinted ? "<0.1%" : formatShare(share);
}

std::string qualifierOf(const Analysis& analysis) {
    if (analysis.lowerBoundsOnly) {
        return "≥ ";
    }
    return analysis.estimate || analysis.runtime().certainty == Certainty::Estimate ? "≈ " : "";
}

std::string qualifiedSize(const Analysis& analysis, Bytes size) {
    if (analysis.lowerBoundsOnly) {
        return size == 0 ? "unknown" : qualifierOf(analysis) + formatRoom(size);
    }
    return qualifierOf(analysis) + formatNeed(size);
}

std::string flashInWords(const FlashFigures& flash) {
    std::vector<std::string> parts;
    parts.reserve(flash.parts.size());
    for (const FlashPart& part : flash.parts) {
        if (part.bytes > 0) {
            parts.push_back(fmt::format("{} of {}", formatSize(part.bytes), part.name));
        }
    }
    return join(parts, "; ");
}

bool int8SavesFlash(const Analysis& analysis) {
    const FlashFigures& flash = analysis.flash;
    return flash.int8Estimate && isFloat(analysis.facts->type) &&
           flash.int8Estimate < std::max(flash.plan, flash.uncompressed);
}

std::string tileCaption(const Analysis& analysis, int stage) {
    const std::optional<Tile>& tile = analysis.plan.stages.at(stage).tile;
    const std::optional<TileGeometry> geometry = tileGeometry(analysis, stage, {0, 0});
    const OpId first = analysis.plan.stages[stage].ops.first;
    if (const CutRegion* region = tile ? nullptr : analysis.facts->regionOf(first)) {
        const Origin origin = analysis.facts->originOf(first).value();
        if (origin.piece == kNone) {
            return fmt::format("added to join the {} of the original's operator {}",
                               region->pieces(), origin.op);
        }
        return fmt::format("{}{} of the original's operator {}", origin.added ? "added for " : "",
                           region->pieceName(origin.piece), origin.op);
    }
    if (!tile || !geometry) {
        return "This stage runs whole, so it has no tiles.";
    }
    const std::int64_t depth = analysis.network().tensors[geometry->output].depth();
    const bool rolls = tile->tiling.mode == TileMode::Rolling;
    std::string text = fmt::format("{} of {}×{}×{}", counted(tile->count, "tile"),
                                   tile->tiling.height, tile->tiling.width, depth);
    if (rolls) {
        text += geometry->keptRows > 0
                    ? fmt::format(", rolling with {} kept", counted(geometry->keptRows, "row"))
                    : ", rolling";
    } else {
        text += geometry->halo > 0 ? fmt::format(", halo {}", geometry->halo) : ", no halo";
    }
    return text + (geometry->recompute > 0
                       ? fmt::format(", {} recomputed", shareText(geometry->recompute))
                       : ", nothing recomputed");
}

}  // namespace fitscope
