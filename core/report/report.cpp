#include "core/report/report.hpp"

#include "core/base/text.hpp"
#include "core/base/version.hpp"
#include "core/report/answers.hpp"
#include "core/report/fit_topics.hpp"
#include "core/report/remedy_topics.hpp"
#include "core/report/report_parts.hpp"
#include "core/report/topics.hpp"

namespace fitscope {
namespace {

constexpr std::size_t kMostEndpointsInReport = 40;

Blocks possibleBoards(std::vector<AnalysisPtr> boards) {
    const int all = countOf(boards);
    std::erase_if(boards,
                  [](const AnalysisPtr& board) { return board->verdict == Verdict::DoesNotFit; });
    Blocks blocks;
    if (all > 0) {
        blocks.addText(fmt::format("Under each board's own runtime, {} of the {} are ruled out.{}",
                                   boards.empty() ? "all" : std::to_string(all - countOf(boards)),
                                   all, boards.empty() ? "" : " The others, with their budgets:"));
    }
    blocks.addTable("", boardTable(boards));
    return blocks;
}

Blocks optionsPart(const Dossier& dossier) {
    Blocks blocks;
    // A runtime that does not tile has the same plan at every budget.
    if (!dossier.sweep.empty() && dossier.variants.front()->runtime().tiles) {
        blocks.add(HeadingBlock{sided(dossier, 0, "Other fast budgets")});
        blocks.add(FigureBlock{{.kind = FigureKind::Sweep},
                               "The plan at each fast budget, leaving flash aside. " +
                                   assumptionOf(dossier.variants.front()->settings.target)});
    }
    if (dossier.advice) {
        if (dossier.variants.size() > 1 && !dossier.advice->remedies.empty()) {
            blocks.addText("The remedies are changes to A.", true);
        }
        blocks.add(adviceTopics(*dossier.advice));
    }
    blocks.addTable(sided(dossier, 0, "Under each runtime"), runtimeTable(dossier.runtimes));
    blocks.addTopic(sided(dossier, 0, "Built-in boards"), possibleBoards(dossier.boards));
    return blocks;
}

Blocks comparisonPart(const Dossier& dossier) {
    Blocks blocks;
    if (dossier.variants.size() > 1) {
        const Analysis& a = *dossier.variants.front();
        const Analysis& b = *dossier.variants.back();
        blocks.add(FigureBlock{{.kind = FigureKind::Comparison},
                               fmt::format("A is {} and B is {}, aligned by operator.",
                                           variantName(a, b), variantName(b, a))});
        blocks.add(comparisonTopics(a, b));
    }
    return blocks;
}

Blocks stagesPart(const Dossier& dossier) {
    Blocks blocks;
    for (int variant = 0; variant < countOf(dossier.variants); ++variant) {
        const Analysis& analysis = *dossier.variants[variant];
        const bool alone = dossier.variants.size() == 1;
        blocks.addTable(alone ? "" : sided(dossier, variant, variantName(analysis)),
                        stageTable(analysis));
    }
    return blocks;
}

Table termTable() {
    Table table{{{"Term"}, {"Meaning"}}};
    for (const Term& term : glossary()) {
        table.rows.push_back({{capitalised(std::string(term.name))}, {std::string(term.meaning)}});
    }
    return table;
}

Blocks basisPart(const Dossier& dossier) {
    const Analysis& first = *dossier.variants.front();

    Blocks notes;
    notes.addText(std::string(trimmed(dossier.notes)));
    Blocks blocks;
    blocks.addTopic("Notes", notes);
    const Runtime* listed = nullptr;
    for (const AnalysisPtr& variant : dossier.variants) {
        if (std::exchange(listed, &variant->runtime()) != &variant->runtime()) {
            const Wording& wording = variant->runtime().wording;
            blocks.addList(fmt::format("Assumptions for {}", wording.title),
                           {wording.assumptions.begin(), wording.assumptions.end()});
        }
    }
    blocks.addList("Warnings", warningsOf(first, *dossier.variants.back()));
    for (int variant = 0; variant < countOf(dossier.variants); ++variant) {
        blocks.addTable(sided(dossier, variant, "Inputs and outputs"),
                        contractTable(*dossier.variants[variant]), kMostEndpointsInReport);
    }
    blocks.add(handOffTopic(*dossier.variants.back(),
                            sided(dossier, countOf(dossier.variants) - 1, kHandOffTitle)));
    blocks.add(boardTopic(first));
    blocks.add(HeadingBlock{"Terms"});
    blocks.add(TableBlock{termTable(), false});
    blocks.add(HeadingBlock{"To reproduce these figures"});
    blocks.add(CommandBlock{{shellWords(commandFor(dossier.request))}});
    return blocks;
}

std::string subjectOf(const Dossier& dossier) {
    const Analysis& a = *dossier.variants.front();
    const Analysis& b = *dossier.variants.back();
    return dossier.variants.size() < 2 ? variantName(a)
                                       : variantName(a, b) + " against " + variantName(b, a);
}

}  // namespace

Report buildReport(const Dossier& dossier) {
    Report report{
        .title = "Memory report",
        .subject = subjectOf(dossier),
        .maker = fmt::format("fitscope {}", version()),
        .parts = {
            {"Decision", decisionPart(dossier), PageStart::Portrait},
            {"Where the memory goes", wherePart(dossier), PageStart::Landscape},
            {"Why", whyPart(dossier), PageStart::Portrait},
            {"Options", optionsPart(dossier)},
            {"Comparison", comparisonPart(dossier)},
            {"The error log", dossier.diagnosis ? diagnosisTopics(*dossier.diagnosis) : Blocks()},
            {"Stages", stagesPart(dossier)},
            {"Basis", basisPart(dossier)},
        }};
    std::erase_if(report.parts, [](const ReportPart& part) { return part.blocks.empty(); });
    return report;
}

}  // namespace fitscope
