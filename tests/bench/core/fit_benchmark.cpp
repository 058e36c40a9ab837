#include <benchmark/benchmark.h>
#include <sys/resource.h>

#include "core/base/json.hpp"
#include "tests/support/analyses.hpp"
#include "tests/support/places.hpp"

// The search for a rewrite, through the analysis of the file that it gives.
namespace fitscope::test {
namespace {

void searchRewrite(benchmark::State& state, const std::string& path, const std::string& runtime) {
    Settings settings = withBudgets({}, runtime);
    settings.target.kernels = KernelSet::CmsisDsp;
    settings.options.maxRecomputePercent = 15;
    settings.whatIf.rewrite = true;
    AnalysisPtr analysis;
    for ([[maybe_unused]] auto iteration : state) {
        analysis = analyzed(*Analyzer::open(path).value(), settings);
    }
    rusage usage = {};
    getrusage(RUSAGE_SELF, &usage);
    state.counters["process_MiB"] = ratioOf(usage.ru_maxrss, kKiB);
    state.SetLabel(fmt::format("{} bytes, {} operators",
                               analysis->memory.fast.value_or(analysis->facts->unscheduledBytes),
                               analysis->network().size()));
}

const bool kRewritesRegistered = [] {
    const auto add = [](const std::string& path, const std::string& runtime) {
        benchmark::RegisterBenchmark(("rewrite/" + fileNameOf(path)).c_str(), searchRewrite, path,
                                     runtime)
            ->Unit(benchmark::kMillisecond);
    };
    add(sampleModel("unet320_int8"), "neural-art");
    const std::optional<std::string> folder = sharedFile("rewrite");
    if (!folder) {
        add(projectFile("tests/data/rewrite/borders_int8.tflite"), "tflm");
        return true;
    }
    const Json figures = Json::parse(readBytes(*folder + "/figures.json"));
    for (const auto& model : figures.items()) {
        add(*folder + "/" + model.key(), "tflm");
    }
    return true;
}();

}  // namespace
}  // namespace fitscope::test
