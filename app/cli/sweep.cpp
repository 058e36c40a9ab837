#include "app/cli/command.hpp"
#include "core/report/answers.hpp"
#include "core/report/text_writer.hpp"

namespace fitscope {
namespace {

Reply describeSweep(const CommandLine& line, const Analysis& analysis,
                    const std::vector<SweepPoint>& points) {
    if (line.flag("--csv")) {
        Table table = sweepTable(points);
        table.columns.push_back({"Runtime"});
        for (std::vector<Cell>& row : table.rows) {
            row.push_back({analysis.settings.target.runtime});
        }
        return {toCsv(table)};
    }
    return {line.flag("--json") ? sweepJson(analysis, points)
                                : toText(sweepAnswer(analysis, points))};
}

Result<Reply> runSweep(const CommandLine& line, std::istream& /*in*/) {
    const Result<OpenModel> model = openModel(line, line.files);
    if (!model) {
        return errorOf(model);
    }
    const Result<AnalysisPtr> analysis = model->analyzer->analyze(model->settings);
    if (!analysis) {
        return errorOf(analysis);
    }
    return sweep(*model->analyzer, model->settings).map([&](const std::vector<SweepPoint>& points) {
        return describeSweep(line, **analysis, points);
    });
}

}  // namespace

Command sweepCommand() {
    return {.name = "sweep",
            .files = "MODEL",
            .summary = "The plan at a ladder of fast budgets",
            .options = {{"--csv", "", "Print the ladder as CSV"}},
            .run = runSweep};
}

}  // namespace fitscope
