#include <benchmark/benchmark.h>

#include "tests/support/network_builder.hpp"
#include "tests/support/outcomes.hpp"

namespace fitscope::test {
namespace {

// One slider step under a vendor's runtime, at budgets from 2 KiB to 1 MiB in turn.
void replanUnder(benchmark::State& state, const std::string& runtime) {
    const auto prepared = preparedFor(runtime, longNetwork(static_cast<int>(state.range(0)), true));
    for (int step = 0; state.KeepRunning(); ++step) {
        benchmark::DoNotOptimize(prepared->plan({.budgets = {.fast = 2 * kKiB << (step % 10)}}));
    }
}

void shortAndLong(benchmark::internal::Benchmark* timed) {
    timed->Arg(400)->Arg(10'000)->Iterations(20)->Unit(benchmark::kMillisecond);
}

BENCHMARK_CAPTURE(replanUnder, tflm, "tflm")->Apply(shortAndLong);
BENCHMARK_CAPTURE(replanUnder, neuralArt, "neural-art")->Apply(shortAndLong);
BENCHMARK_CAPTURE(replanUnder, tigris, "tigris")->Apply(shortAndLong);

}  // namespace
}  // namespace fitscope::test
