#include <numeric>

#include "core/base/text.hpp"
#include "core/report/cells.hpp"
#include "core/report/fit_topics.hpp"
#include "core/report/report.hpp"
#include "core/report/report_parts.hpp"
#include "core/report/topics.hpp"

// The parts that show where a model breaks and why, and choose the figures for it.
namespace fitscope {
namespace {

// A page labels about this many operators.
constexpr int kLegibleOperators = 40;
constexpr int kCloseUpOperators = 30;
constexpr int kMostCloseUps = 3;
constexpr int kMostBrokenTiles = 6;
constexpr int kMostTightTiles = 3;
constexpr std::size_t kMostPeakTensors = 5;
constexpr int kMostFailuresInReport = 4;
constexpr std::size_t kMostFindings = 5;

// Broken stages come first, and among them those that need most.
std::vector<int> stagesByNeed(const Plan& plan) {
    std::vector<int> order(plan.stages.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](int at) {
        return std::pair(plan.stages[at].fits, -plan.stages[at].fastBytes);
    });
    return order;
}

std::string overviewCaption(const Analysis& analysis) {
    return fmt::format("The operators of {} in execution order, over the memory that they need. {}",
                       variantName(analysis), assumptionOf(analysis.settings.target));
}

// Stages that one tile view stands for, as they would all be drawn alike.
struct AlikeStages {
    std::string description;
    std::optional<Shape> output;
    int first = 0;
    std::vector<std::string> numbers = {};
};

// The tiled stages that are broken or, if none is, all of them. The most needy come first.
std::vector<AlikeStages> stagesToDraw(const Analysis& analysis, bool broken, int mostGroups) {
    const Network& network = analysis.network();
    std::vector<AlikeStages> groups;
    for (const int at : stagesByNeed(analysis.plan)) {
        const Stage& stage = analysis.plan.stages[at];
        if (!stage.tile || (broken && stage.fits)) {
            continue;
        }
        const AlikeStages own{
            fmt::format("({}): {}{}, in {}.", stageTypes(network, stage),
                        formatNeed(stage.fastBytes), stage.fits ? "" : " at the least",
                        tileCaption(analysis, at)),
            network.outputOf(network.operators[stage.ops.last]).shape, at};
        auto group = std::ranges::find_if(groups, [&](const AlikeStages& other) {
            return other.description == own.description && other.output == own.output;
        });
        if (group == groups.end() && countOf(groups) == mostGroups) {
            break;
        }
        (group == groups.end() ? groups.emplace_back(own) : *group)
            .numbers.push_back(std::to_string(at));
    }
    return groups;
}

void addTileViews(Blocks& blocks, const Dossier& dossier, int variant) {
    const Analysis& analysis = *dossier.variants[variant];
    const auto broken = std::ranges::count(analysis.plan.stages, false, &Stage::fits);
    auto notDrawn = broken;
    Blocks views;
    for (const AlikeStages& group :
         stagesToDraw(analysis, broken > 0, broken > 0 ? kMostBrokenTiles : kMostTightTiles)) {
        views.add(FigureBlock{{.kind = FigureKind::Tile, .variant = variant, .stage = group.first},
                              fmt::format("Stage{} {} {}", group.numbers.size() > 1 ? "s" : "",
                                          listInWords(group.numbers), group.description)});
        notDrawn -= countOf(group.numbers);
    }
    if (!views.empty() && notDrawn > 0) {
        views.addText(
            fmt::format("The stage table marks {} more.", counted(notDrawn, "broken stage")), true);
    }
    blocks.addTopic(
        sided(dossier, variant, broken > 0 ? "Tiles of the broken stages" : "The tightest tiles"),
        views);
}

// Each region that is cut up, with a piece from its middle.
void addRewritePieces(Blocks& blocks, const Dossier& dossier, int variant) {
    const Analysis& analysis = *dossier.variants[variant];
    std::vector<const CutRegion*> drawn;
    for (const OpId op : analysis.network().ops()) {
        const CutRegion* region = analysis.facts->regionOf(op);
        const int stage = analysis.plan.stageOf(op);
        if (region != nullptr && !contains(drawn, region) && countOf(drawn) < kMostBrokenTiles &&
            !analysis.plan.stages[stage].tile &&
            analysis.facts->originOf(op).value().piece >= countOf(region->makes) / 2) {
            drawn.push_back(region);
            blocks.add(FigureBlock{{.kind = FigureKind::Tile, .variant = variant, .stage = stage},
                                   capitalised(region->title()) + "."});
        }
    }
}

void addLifetimeMaps(Blocks& blocks, const Dossier& dossier, int variant) {
    const Analysis& analysis = *dossier.variants[variant];
    Blocks maps;
    for (const Memory pool : {Memory::Fast, Memory::Slow}) {
        const auto inPool = [&](const Buffer& buffer) {
            return buffer.pool == pool && buffer.bytes > 0;
        };
        if (std::ranges::any_of(analysis.plan.buffers, inPool)) {
            maps.add(FigureBlock{
                {.kind = FigureKind::Lifetimes, .variant = variant, .pool = pool},
                fmt::format("Each buffer in {} memory, as wide as its life and as tall as its "
                            "size.{}",
                            nameOf(pool),
                            analysis.realOffsets
                                ? ""
                                : " The offsets are fitscope's own: the runtime's will differ.")});
        }
    }
    blocks.addTopic(sided(dossier, variant, "Lifetimes"), maps);
}

}  // namespace

std::vector<OpRange> closeUps(const Analysis& analysis) {
    const int size = analysis.network().size();
    if (size <= kLegibleOperators || analysis.facts->unscheduledBytes == 0) {
        return {};
    }
    std::vector<OpId> places;
    for (const int at : stagesByNeed(analysis.plan)) {
        if (const Stage& stage = analysis.plan.stages[at]; !stage.fits) {
            places.push_back(stage.ops.first);
        }
    }
    places.insert(places.begin() + (places.empty() ? 0 : 1), analysis.facts->peakOperator);
    std::vector<OpRange> windows;
    for (const OpId place : places) {
        const auto shows = [&](const OpRange& window) { return window.holds(place); };
        if (countOf(windows) < kMostCloseUps && std::ranges::none_of(windows, shows)) {
            const int first =
                std::clamp(place - (kCloseUpOperators / 2), 0, size - kCloseUpOperators);
            windows.emplace_back(first, first + kCloseUpOperators - 1);
        }
    }
    std::ranges::sort(windows, {}, &OpRange::first);
    return windows;
}

FigureBlock mainFigure(const Dossier& dossier) {
    if (dossier.variants.size() == 1) {
        return {{}, overviewCaption(*dossier.variants.front())};
    }
    return {{.kind = FigureKind::Comparison},
            dossier.accuracy ? "Both variants by operator: their memory, over the signal that is "
                               "left after each layer."
                             : "The memory of both variants, by operator."};
}

Blocks closeUpsPart(const Dossier& dossier) {
    Blocks blocks;
    for (int variant = 0; variant < countOf(dossier.variants); ++variant) {
        const Analysis& analysis = *dossier.variants[variant];
        if (dossier.variants.size() > 1) {
            blocks.add(FigureBlock{{.variant = variant},
                                   sided(dossier, variant, overviewCaption(analysis))});
        }
        for (const OpRange& ops : closeUps(analysis)) {
            const std::string title =
                fmt::format("Close-up of operators {} to {}", ops.first, ops.last);
            blocks.add(HeadingBlock{sided(dossier, variant, title)});
            blocks.add(FigureBlock{{.variant = variant, .ops = ops},
                                   ops.holds(analysis.facts->peakOperator)
                                       ? "Around the untiled peak."
                                       : "Around a broken stage."});
        }
        addRewritePieces(blocks, dossier, variant);
        addTileViews(blocks, dossier, variant);
        addLifetimeMaps(blocks, dossier, variant);
    }
    return blocks;
}

Blocks whyPart(const Dossier& dossier) {
    Blocks blocks;
    for (int variant = 0; variant < countOf(dossier.variants); ++variant) {
        const Analysis& analysis = *dossier.variants[variant];
        // Of two variants, the table of differences has the figures.
        const bool alone = dossier.variants.size() == 1;
        if (alone && analysis.facts->unscheduledBytes > 0) {
            blocks.addTable(
                fmt::format("Alive at the peak, at operator {}", analysis.facts->peakOperator),
                peakTable(analysis), kMostPeakTensors);
        }
        blocks.addList(sided(dossier, variant, "What breaks"),
                       failureSentences(analysis, alone ? kMostFailuresInReport : 1));
        std::vector<std::string> findings = findingSentences(analysis);
        findings.resize(std::min(findings.size(), alone ? kMostFindings : 1));
        blocks.addList(sided(dossier, variant, "Findings"), findings);
        if (alone) {
            blocks.add(HeadingBlock{"Figures"});
            blocks.add(TableBlock{figureTable(analysis), false});
        }
        blocks.add(rewriteTopic(analysis, sided(dossier, variant, kRewriteTitle)));
    }
    return blocks;
}

}  // namespace fitscope
