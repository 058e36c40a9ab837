#pragma once

#include "core/advice/comparison.hpp"
#include "core/analysis/sweep.hpp"
#include "core/report/sentences.hpp"

// Tables that the window, the terminal and the reports all show.
namespace fitscope {

struct Cell {
    std::string text;
    std::optional<double> number = {};  // To sort by, and for CSV.
    Tone tone = Tone::Neutral;
};

enum class ColumnKind : std::uint8_t { Text, Number, Size };

struct Column {
    std::string title;
    ColumnKind kind = ColumnKind::Text;
};

struct Table {
    std::vector<Column> columns;
    std::vector<std::vector<Cell>> rows = {};
};

// Row i is stage, operator or tensor i.
[[nodiscard]] Table stageTable(const Analysis& analysis);
[[nodiscard]] Table operatorTable(const Analysis& analysis);
[[nodiscard]] Table tensorTable(const Analysis& analysis);
// The tensors alive at the unscheduled peak, largest first.
[[nodiscard]] Table peakTable(const Analysis& analysis);
// The tensors of the file's main graph, before fusing.
[[nodiscard]] Table valueTable(const Model& model);
// Need against budget, with the margin, for each memory.
[[nodiscard]] Table marginTable(const Analysis& analysis);
// Label and value: the peak, floors, traffic with its price, flash and so on.
[[nodiscard]] Table figureTable(const Analysis& analysis);
// Inputs and outputs with shape, type, scale and zero point.
[[nodiscard]] Table contractTable(const Analysis& analysis);
[[nodiscard]] Table poolTable(const Analysis& analysis);
[[nodiscard]] Table traceTable(const Analysis& analysis, const std::vector<StageTrace>& trace);
[[nodiscard]] Table sweepTable(const std::vector<SweepPoint>& points);
// Row i is analysis i.
[[nodiscard]] Table runtimeTable(const std::vector<AnalysisPtr>& analyses);
[[nodiscard]] Table boardTable(const std::vector<AnalysisPtr>& analyses);
// The same boards under two variants.
[[nodiscard]] Table boardTable(const std::vector<AnalysisPtr>& a,
                               const std::vector<AnalysisPtr>& b);
[[nodiscard]] Table boardListTable(const std::vector<Board>& boards);
// Another tiling runtime's plan beside ours, with what ours saves and costs.
[[nodiscard]] Table tiledBeside(const Analysis& theirs, const Analysis& ours);
[[nodiscard]] Table differenceTable(const Analysis& a, const Analysis& b);

// Sizes are in bytes, and a figure that is not known is an empty field.
[[nodiscard]] std::string toCsv(const Table& table);

}  // namespace fitscope
