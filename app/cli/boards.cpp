#include "core/boards/boards.hpp"

#include "app/cli/command.hpp"
#include "core/advice/alternatives.hpp"
#include "core/report/answers.hpp"
#include "core/report/text_writer.hpp"

namespace fitscope {
namespace {

Reply listBoards(const CommandLine& line) {
    if (line.flag("--json")) {
        return {boardsJson(builtInBoards())};
    }
    Blocks blocks;
    blocks.addTable("", boardListTable(builtInBoards()));
    blocks.addText("The sizes are what a model can use. Choose one with --target BOARD.");
    return {toText(blocks)};
}

Result<Reply> runBoards(const CommandLine& line, std::istream& /*in*/) {
    const Result<OpenModel> model = openModel(line, line.files);
    if (!model) {
        return errorOf(model);
    }
    if (!model->analyzer) {
        return listBoards(line);
    }
    // A model that cannot be analysed gets its reason, not an empty table.
    if (const Result<AnalysisPtr> own = model->analyzer->analyze(model->settings); !own) {
        return errorOf(own);
    }
    const std::vector<AnalysisPtr> analyses = onEachBoard(*model->analyzer, model->settings);
    return Reply{line.flag("--json") ? boardsJson(builtInBoards(), analyses)
                                     : toText(boardsAnswer(analyses))};
}

}  // namespace

Command boardsCommand() {
    return {.name = "boards",
            .files = "[MODEL]",
            .summary = "The built-in boards, and which of them a model fits",
            .leastFiles = 0,
            .run = runBoards};
}

}  // namespace fitscope
