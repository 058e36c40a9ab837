
#include "core/report/dossier.hpp"

#include "core/advice/alternatives.hpp"
#include "core/analysis/requests.hpp"
#include "core/base/cancel.hpp"
#include "core/base/digest.hpp"
#include "core/base/text.hpp"

namespace fitscope {
namespace {

constexpr int kGatherSteps = 4;

Status gatherVariants(Dossier& dossier, const std::vector<AnalyzerPtr>& analyzers,
                      const std::stop_token& stop) {
    Result<std::vector<AnalysisPtr>> analyses = analyzeRequest(analyzers, dossier.request, stop);
    if (!analyses) {
        return errorOf(analyses);
    }
    dossier.variants = std::move(*analyses);
    for (const AnalyzerPtr& analyzer : analyzers) {
        const Result<std::string> hash =
            sha256Of(analyzer->imported().path, analyzer->imported().stamp, stop);
        if (!hash) {
            return errorOf(hash);
        }
        dossier.hashes.push_back(*hash);
    }
    return {};
}

// While a size is unknown, other budgets, runtimes and boards would only repeat that.
void gatherAlternatives(Dossier& dossier, const Analyzer& analyzer, const Progress& progress) {
    const Analysis& shown = *dossier.variants.front();
    if (shown.lowerBoundsOnly) {
        return;
    }
    Settings ramOnly = shown.settings;
    ramOnly.target.budgets.flash.reset();  // Too little flash would make every budget a miss.
    dossier.sweep = sweep(analyzer, ramOnly, progress.stop).value_or(dossier.sweep);
    dossier.runtimes = underEachRuntime(analyzer, shown.settings, {progress.stop});
    dossier.boards = onEachBoard(analyzer, shown.settings, {progress.stop});
}

}  // namespace

Result<Dossier> gatherDossier(const std::vector<AnalyzerPtr>& analyzers, const Request& request,
                              const std::string& notes, const std::string& log,
                              const Progress& progress,
                              const std::optional<Settings>& beforePreview) {
    int stepsDone = 0;
    const auto step = [&] {
        if (progress.report) {
            progress.report(++stepsDone, kGatherSteps);
        }
    };
    Dossier dossier{.request = request, .notes = notes};
    if (const Status gathered = gatherVariants(dossier, analyzers, progress.stop); !gathered) {
        return errorOf(gathered);
    }
    step();
    // A fork, so that the variant on screen stays in its analyzer's cache.
    const std::unique_ptr<const Analyzer> analyzer = analyzers.front()->fork();
    const Settings settings = request.variants.front().settings;
    gatherAlternatives(dossier, *analyzer, progress);
    step();
    if (dossier.variants.front()->verdict) {
        Result<Advice> advice = advise(*analyzer, settings, {progress.stop});
        if (!advice) {
            return errorOf(advice);
        }
        dossier.advice = std::move(*advice);
    }
    step();
    if (!trimmed(log).empty()) {
        const Settings original =
            originalOf(beforePreview.value_or(settings), analyzer->imported());
        Result<Diagnosis> diagnosis = diagnose(log, analyzer.get(), original, progress.stop);
        if (!diagnosis) {
            return inFile(diagnosis.error(), "the log");
        }
        dossier.diagnosis = std::move(*diagnosis);
    }
    step();
    return dossier;
}

}  // namespace fitscope
