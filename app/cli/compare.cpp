#include <algorithm>
#include <iterator>

#include "app/cli/command.hpp"
#include "core/analysis/requests.hpp"
#include "core/report/answers.hpp"
#include "core/report/text_writer.hpp"

namespace fitscope {
namespace {

Result<Reply> runCompare(const CommandLine& line, std::istream& /*in*/) {
    const Result<Project> question = questionOf(line, line.files, true);
    if (!question) {
        return errorOf(question);
    }
    const Request& request = question->request;
    std::vector<AnalyzerPtr> analyzers;
    for (const std::string& path : request.models()) {
        const Result<AnalyzerPtr> analyzer = Analyzer::open(path);
        if (!analyzer) {
            return errorOf(analyzer);
        }
        analyzers.push_back(*analyzer);
    }
    return analyzeRequest(analyzers, request).and_then([&](const std::vector<AnalysisPtr>& sides) {
        const Analysis& a = *sides.front();
        const Analysis& b = *sides.back();
        const Result<AccuracyPtr> measured =
            question->inputs.files.empty() ? AccuracyPtr()
                                           : measureAccuracy(analyzers, request, question->inputs,
                                                             progressInTerminal("Measuring"));
        return measured.map([&](const AccuracyPtr& accuracy) {
            return Reply{line.flag("--json")
                             ? comparisonJson(a, b, accuracy.get())
                             : toText(compareAnswer(a, b, accuracy.get(), line.flag("--layers")))};
        });
    });
}

}  // namespace

Command compareCommand() {
    std::vector<OptionSpec> options = baseOptions();
    std::ranges::copy(accuracyOptions(), std::back_inserter(options));
    options.push_back({"--layers", "", "List each pair of operators", "Output"});
    return {.name = "compare",
            .files = "MODEL [MODEL2]",
            .summary = "Two models, or one and its what-ifs, against one target",
            .mostFiles = 2,
            .options = options,
            .run = runCompare};
}

}  // namespace fitscope
