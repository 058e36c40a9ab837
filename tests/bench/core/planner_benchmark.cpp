#include <chrono>
#include <cmath>

#include <benchmark/benchmark.h>

#include "core/advice/remedies.hpp"
#include "core/analysis/sweep.hpp"
#include "core/boards/boards.hpp"
#include "core/planner/tiled_planner.hpp"
#include "tests/support/analyses.hpp"
#include "tests/support/network_builder.hpp"
#include "tests/support/places.hpp"

namespace fitscope::test {
namespace {

template <typename Work>
double millisecondsOf(const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
        .count();
}

// Opens a model, then steps the slider once over its range, 16 steps an octave, so that no budget
// is planned twice.
void replan(benchmark::State& state, const TruthCase& model) {
    const std::string path = model.path();
    while (state.KeepRunning()) {
        AnalyzerPtr analyzer;
        AnalysisPtr first;
        Settings settings{.inputShapes = model.inputShapes};
        state.counters["open_ms"] = millisecondsOf([&] {
            analyzer = Analyzer::open(path).value();
            first = analyzer->analyze(settings).value();
        });
        const Range range = budgetRange(*first);
        std::vector<double> times;
        for (int step = 0; step < 16 * std::log2(ratioOf(range.end, range.begin)); ++step) {
            settings.target.budgets.fast =
                std::llround(static_cast<double>(range.begin) * std::exp2(step / 16.0));
            times.push_back(
                millisecondsOf([&] { benchmark::DoNotOptimize(analyzer->analyze(settings)); }));
        }
        std::ranges::sort(times);
        state.counters["operators"] = first->network().size();
        state.counters["p95_ms"] = times[times.size() * 95 / 100];
        state.counters["worst_ms"] = times.back();
    }
}

void planLongNetwork(benchmark::State& state) {
    const Network network = longNetwork(static_cast<int>(state.range(0)), state.range(1) != 0);
    while (state.KeepRunning()) {
        const TiledPlanner planner(network, {});
        benchmark::DoNotOptimize(planner.fit(16 * kKiB));
    }
}
BENCHMARK(planLongNetwork)
    ->ArgNames({"operators", "varied"})
    ->ArgsProduct({{1000, 10'000}, {0, 1}})
    ->Unit(benchmark::kMillisecond);

void adviseUNet(benchmark::State& state, const char* board) {
    while (state.KeepRunning()) {
        const AnalyzerPtr analyzer = Analyzer::open(sampleModel("unet320_int8")).value();
        benchmark::DoNotOptimize(advise(*analyzer, {targetOf(findBoard(board).value())}));
    }
}
BENCHMARK_CAPTURE(adviseUNet, dk, "stm32n6570-dk")->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(adviseUNet, nucleo, "nucleo-n657x0-q")->Unit(benchmark::kMillisecond);

const bool kReplansRegistered = [] {
    for (const TruthCase& model : truthCases()) {
        benchmark::RegisterBenchmark(("replan/" + model.name).c_str(), replan, model)
            ->Iterations(1)
            ->Unit(benchmark::kMillisecond);
    }
    return true;
}();

}  // namespace
}  // namespace fitscope::test
