#include "core/advice/alternatives.hpp"

#include "core/boards/boards.hpp"

namespace fitscope {
namespace {

// A what-if that one runtime's graph cannot take leaves that target out.
std::vector<AnalysisPtr> analyzeEach(const Analyzer& analyzer, Settings settings,
                                     const std::vector<Target>& targets, const Progress& progress) {
    std::vector<AnalysisPtr> analyses;
    for (int done = 0; done < countOf(targets); ++done) {
        if (progress.report) {
            progress.report(done, countOf(targets));
        }
        settings.target = targets[done];
        if (Result<AnalysisPtr> analysis = analyzer.analyze(settings, progress.stop)) {
            analyses.push_back(std::move(*analysis));
        }
    }
    return analyses;
}

}  // namespace

std::vector<AnalysisPtr> underEachRuntime(const Analyzer& analyzer, const Settings& settings,
                                          const Progress& progress) {
    std::vector<Target> targets;
    for (const Runtime& runtime : runtimes()) {
        targets.push_back(settings.target);
        targets.back().runtime = runtime.name;
    }
    return analyzeEach(analyzer, settings, targets, progress);
}

std::vector<AnalysisPtr> onEachBoard(const Analyzer& analyzer, const Settings& settings,
                                     const Progress& progress) {
    std::vector<Target> targets;
    for (const Board& board : builtInBoards()) {
        targets.push_back(settings.target);
        targets.back().moveTo(board);
    }
    return analyzeEach(analyzer, settings, targets, progress);
}

}  // namespace fitscope
