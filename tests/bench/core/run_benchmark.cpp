#include <benchmark/benchmark.h>

#include "core/firmware/machine.hpp"
#include "tests/support/analyses.hpp"
#include "tests/support/places.hpp"

namespace fitscope::test {
namespace {

// One inference of the C runtime on this computer, without reading the weights.
void infer(benchmark::State& state, const std::optional<std::string>& path, bool tiled) {
    if (!path) {
        state.SkipWithError("the model is not beside the checkout");
        return;
    }
    const AnalyzerPtr analyzer = Analyzer::open(*path).value();
    const std::optional<Bytes> least = analyzed(*analyzer, {})->memory.noPoolFloor;
    const AnalysisPtr analysis = analyzed(*analyzer, tiled ? withBudgets({least, 0}) : Settings());
    const firmware::Program& program = *analysis->buildable.value().program;
    const firmware::Weights weights = firmware::readWeights(*program.code).value();
    const std::vector inputs = {std::string(program.ends.front().file_bytes, '\0')};
    while (state.KeepRunning()) {
        benchmark::DoNotOptimize(
            firmware::execute(program, weights, analysis->network(), analysis->plan, inputs));
    }
    state.counters["MACs"] = {static_cast<double>(analysis->network().macs()),
                              benchmark::Counter::kIsIterationInvariantRate};
}
BENCHMARK_CAPTURE(infer, small_unet, projectFile("resources/samples/unet_small_int8.onnx"), false)
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(infer, mobilenetv2, sharedModel("public/mobilenetv2_from_pytorch.tflite"), false)
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(infer, mobilenetv2_tiled, sharedModel("public/mobilenetv2_from_pytorch.tflite"),
                  true)
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace fitscope::test
