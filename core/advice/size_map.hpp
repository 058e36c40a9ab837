#pragma once

#include "core/analysis/analyzer.hpp"
#include "core/base/progress.hpp"

namespace fitscope {

// Input size against channel width. Its cells are independent, so any thread may plan any of them.
struct SizeMap {
    Settings settings;
    std::string inputName;
    std::vector<Shape>
        inputShapes;              // The columns, rising. Only one if the model cannot be resized.
    std::vector<GridSize> sizes;  // Their heights and widths.
    std::vector<double> widths;   // The rows, rising. Only one if it cannot be narrowed.
    int column = 0;               // Where the model stands.
    int row = 0;
    std::string note;  // Why an axis has one entry.

    [[nodiscard]] Settings settingsAt(int atColumn, int atRow) const;
};

// It holds at every fast budget.
struct SizeCell {
    struct Step {
        Bytes from = 0;
        Verdict verdict = Verdict::DoesNotFit;
    };
    std::vector<Step> steps;  // Rising. Empty if that variant cannot be built.
    Bytes unscheduledBytes = 0;
    std::string problem;

    [[nodiscard]] std::optional<Verdict> verdictAt(Bytes fast) const;
};

[[nodiscard]] Result<SizeMap> layOutSizeMap(const Analyzer& analyzer, const Settings& settings,
                                            const std::stop_token& stop = {});
// Pass a fork of the analyzer, to keep the shown variant in its cache.
[[nodiscard]] SizeCell planCell(const Analyzer& analyzer, const SizeMap& map, int column, int row,
                                const std::stop_token& stop = {});

// On several threads, each of which calls `planned`. Cells are numbered row by row.
void planEveryCell(const Analyzer& analyzer, const SizeMap& map, const Progress& progress,
                   const std::function<void(int, const SizeCell&)>& planned);

}  // namespace fitscope
