#pragma once

#include "core/advice/diagnosis/diagnosis.hpp"
#include "core/advice/remedies.hpp"
#include "core/analysis/sweep.hpp"
#include "core/settings/request.hpp"

namespace fitscope {

// Every result that a report shows.
struct Dossier {
    Request request;
    std::vector<AnalysisPtr> variants;  // Two when comparing.
    std::vector<std::string> hashes;    // The SHA-256 of each of the request's models.
    std::vector<SweepPoint> sweep;
    std::optional<Advice> advice;
    std::vector<AnalysisPtr> runtimes;
    std::vector<AnalysisPtr> boards;
    std::optional<Diagnosis> diagnosis;
    std::string notes;
};

// Does all the long work of a report. One analyzer for each of the request's models.
// A log is explained against the model as it was before any preview or what-if.
[[nodiscard]] Result<Dossier> gatherDossier(const std::vector<AnalyzerPtr>& analyzers,
                                            const Request& request, const std::string& notes,
                                            const std::string& log, const Progress& progress = {},
                                            const std::optional<Settings>& beforePreview = {});

enum class FigureKind : std::uint8_t { Overview, Tile, Lifetimes, Sweep, Comparison };

// A picture that a report asks for. Overview is the graph over both memory tracks.
struct FigureSpec {
    FigureKind kind = FigureKind::Overview;
    int variant = 0;
    std::optional<OpRange> ops = {};  // A close-up.
    int stage = 0;                    // For Tile.
    Memory pool = Memory::Fast;       // For Lifetimes.
};

}  // namespace fitscope
