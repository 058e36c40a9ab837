#pragma once

#include "core/accuracy/accuracy.hpp"
#include "core/advice/diagnosis/diagnosis.hpp"
#include "core/advice/remedies.hpp"
#include "core/advice/size_map.hpp"
#include "core/analysis/sweep.hpp"
#include "core/report/report_options.hpp"
#include "core/settings/request.hpp"

namespace fitscope {

// What else was planned for one variant.
struct Alternatives {
    std::vector<SweepPoint> sweep;
    std::optional<Advice> advice;
    std::vector<AnalysisPtr> runtimes;  // These two only for an appendix.
    std::vector<AnalysisPtr> boards;
};

// Every result that a report shows.
struct Dossier {
    Request request;
    std::vector<AnalysisPtr> variants;       // Two when comparing.
    std::vector<std::string> hashes;         // The SHA-256 of each of the request's models.
    std::vector<Alternatives> alternatives;  // Of each variant, where they were planned.
    std::optional<SizeMap> sizeMap;          // Of the last variant,
    std::vector<SizeCell> sizeCells;         // row by row.
    AccuracyRequest inputs;
    AccuracyPtr accuracy;
    std::optional<Diagnosis> diagnosis;
    std::string notes;
    ReportOptions options;

    // Every file that it was made from.
    [[nodiscard]] std::vector<std::string> sources() const;
};

struct ReportWishes {
    ReportOptions options = {};
    AccuracyRequest inputs = {};
    AccuracyPtr accuracy = {};  // On those inputs, if it has been measured already.
    // A log is explained against the model as it was before any preview or what-if.
    std::optional<Settings> beforePreview = {};
};

// Does all the long work of a report. One analyzer for each of the request's models.
[[nodiscard]] Result<Dossier> gatherDossier(const std::vector<AnalyzerPtr>& analyzers,
                                            const Request& request, const std::string& notes,
                                            const std::string& log, const Progress& progress = {},
                                            const ReportWishes& wishes = {});

enum class FigureKind : std::uint8_t {
    Overview,
    Tile,
    Lifetimes,
    Sweep,
    Comparison,
    Flash,
    SizeMap,
    Outputs
};

// A picture that a report asks for. Overview is the graph over its memory.
struct FigureSpec {
    FigureKind kind = FigureKind::Overview;
    int variant = 0;
    std::optional<OpRange> ops = {};  // A close-up.
    int stage = 0;                    // For Tile.
    Memory pool = Memory::Fast;       // For Lifetimes.
};

}  // namespace fitscope
