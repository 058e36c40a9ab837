
#include "app/cli/command.hpp"
#include "app/options/settings_options.hpp"
#include "core/report/answers.hpp"
#include "core/report/json_report.hpp"
#include "core/report/text_writer.hpp"
#include "core/run/run.hpp"

// The commands that make something of a plan: run and compile.
namespace fitscope {
namespace {

using Builder = Result<Reply> (*)(const CommandLine& line, const Analyzer& analyzer,
                                  const Analysis& analysis);

// A plan that does not fit is a verdict, and no error.
template <Builder Build>
Result<Reply> withPlan(const CommandLine& line, std::istream& /*in*/) {
    return openModel(line, line.files).and_then([&](const OpenModel& model) {
        return model.analyzer->analyze(model.settings)
            .and_then([&](const AnalysisPtr& analysis) -> Result<Reply> {
                if ((!analysis->buildable && !analysis->handOff) ||
                    exitCodeOf(*analysis) == ExitCode::Success) {
                    return Build(line, *model.analyzer, *analysis);
                }
                return Reply{line.flag("--json") ? analysisJson(*analysis)
                                                 : toText(analyzeAnswer(*analysis, {}, {})),
                             exitCodeOf(*analysis),
                             "nothing was run or written, because no plan is known to fit"};
            });
    });
}

Result<Reply> runOnFiles(const CommandLine& line, const Analyzer& analyzer,
                         const Analysis& analysis) {
    const Result<std::optional<PixelRange>> range = pixelRangeOf(line);
    if (!range) {
        return errorOf(range);
    }
    const RunRequest request{line.all("--input"), *range};
    const std::string folder = line.last("--output");
    return runPlan(analyzer, analysis, request, progressInTerminal("Running"))
        .and_then([&](const RunResult& result) {
            return (folder.empty() ? Status() : writeOutputs(result, folder)).map([&] {
                return Reply{line.flag("--json") ? analysisJson(analysis, {.run = result})
                                                 : toText(runAnswer(analysis, result, folder))};
            });
        });
}

Result<Reply> compileIntoFolder(const CommandLine& line, const Analyzer& analyzer,
                                const Analysis& analysis) {
    const std::string folder = line.last("--output");
    const std::string name =
        line.all("--name").empty() ? kDefaultFirmwareName : line.last("--name");
    if (folder.empty()) {
        return badInput("compile needs a folder to write into: add -o DIR");
    }
    return writeFirmware(analyzer, analysis, folder, name)
        .map([&](const std::vector<std::string>& /*files*/) {
            return Reply{line.flag("--json") ? analysisJson(analysis)
                                             : toText(compileAnswer(analysis, folder, name))};
        });
}

}  // namespace

Command runCommand() {
    return {.name = "run",
            .files = "MODEL",
            .summary = "Execute the plan on this computer",
            .options = {{"--input", "[NAME:]FILE",
                         "An .npy array, or a PNG or JPEG image; one for each input", "Running"},
                        {"--pixel-range", "BLACK..WHITE",
                         "The values that an image's pixels span: -1..1", "Running"},
                        {"--output", "DIR", "Write output0.npy and so on into this folder",
                         "Output", "-o"}},
            .run = withPlan<runOnFiles>};
}

Command compileCommand() {
    return {
        .name = "compile",
        .files = "MODEL",
        .summary = "Source for firmware: the plan as C, or a .tflite for tflm",
        .options = {{"--output", "DIR", "The folder to write into", "Output", "-o"},
                    {"--name", "NAME", "The prefix of the files, functions and macros (model)"}},
        .run = withPlan<compileIntoFolder>};
}

}  // namespace fitscope
