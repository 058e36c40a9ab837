#include <QApplication>
#include <QMouseEvent>
#include <algorithm>
#include <chrono>

#include <benchmark/benchmark.h>

#include "app/state/qt_text.hpp"
#include "app/views/controls/budget_slider.hpp"
#include "app/window/main_window.hpp"
#include "tests/support/analyses.hpp"
#include "tests/support/network_builder.hpp"
#include "tests/support/places.hpp"
#include "tests/support/report_inputs.hpp"

namespace fitscope::ui {
namespace {

constexpr int kLongModel = 5000;

// The real window at 1280x720, painted in software.
struct OpenWindow {
    OpenWindow(const std::string& model, const Settings& settings) {
        window.show();
        workspace.document.open(Request::of({model}, settings));
        finishFrame();
    }

    // Until the plan has arrived and every view that it changed is painted.
    void finishFrame() const {
        while (!workspace.tasks.idle()) {
            QApplication::processEvents(QEventLoop::WaitForMoreEvents);
        }
        QApplication::sendPostedEvents();
        QApplication::sendPostedEvents();
    }

    test::ScratchFolder folder;
    Preferences preferences{toQt(folder.path("preferences.ini"))};
    Workspace workspace;
    MainWindow window{workspace, preferences};
};

void timeFrames(benchmark::State& state, const OpenWindow& open,
                const std::function<void(int)>& act) {
    std::vector<double> times;
    while (state.KeepRunning()) {
        const auto begin = std::chrono::steady_clock::now();
        act(countOf(times));
        open.finishFrame();
        times.push_back(
            std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - begin)
                .count());
    }
    std::ranges::sort(times);
    state.counters["median_ms"] = times[times.size() / 2];
    state.counters["p95_ms"] = times[times.size() * 95 / 100];
}

void sliderMoveToFrame(benchmark::State& state, const char* sample) {
    constexpr int kPositions = 100;
    const OpenWindow open(test::sampleModel(sample), test::withBudgets({.fast = 256 * kKiB}));
    auto& slider = dynamic_cast<BudgetSlider&>(*open.window.findChild<QWidget*>("slider"));
    timeFrames(state, open, [&](int frame) {
        const QPointF place(std::lerp(slider.scale().left, slider.scale().right,
                                      ratioOf(frame % kPositions, kPositions)),
                            10);
        QMouseEvent event(frame == 0 ? QEvent::MouseButtonPress : QEvent::MouseMove, place, place,
                          Qt::LeftButton, Qt::LeftButton, {});
        QApplication::sendEvent(&slider, &event);
    });
}

// From the whole model down to a few operators and back, panning all the while. Every stage is
// broken, which is the most to draw.
void panAndZoomLongModel(benchmark::State& state, int tab) {
    constexpr int kFramesEachWay = 50;
    const test::ScratchFolder folder;
    OpenWindow open(folder.write("long.onnx", test::poolChainBytes({.operators = kLongModel})),
                    test::withBudgets({.fast = 3 * kKiB}, "arena"));
    open.window.page().lowerTabs().setCurrentIndex(tab);
    Viewport& viewport = open.workspace.viewport;
    timeFrames(state, open, [&](int frame) {
        const bool inwards = frame / kFramesEachWay % 2 == 0;
        viewport.zoom(inwards ? 1.15 : 1 / 1.15,
                      viewport.span().begin + (viewport.span().size() / 2));
        viewport.pan(viewport.span().size() / (inwards ? 50 : -50));
    });
}

void layOutLongModel(benchmark::State& state) {
    const Network network = test::longNetwork(static_cast<int>(state.range(0)), true);
    while (state.KeepRunning()) {
        benchmark::DoNotOptimize(layOutGraph(network));
    }
}

void inFrames(benchmark::internal::Benchmark* timing) {
    timing->Iterations(200)->UseRealTime()->Unit(benchmark::kMillisecond);
}

BENCHMARK_CAPTURE(sliderMoveToFrame, unet320_int8, "unet320_int8")->Apply(inFrames);
BENCHMARK_CAPTURE(sliderMoveToFrame, unet320_f32, "unet320_f32")->Apply(inFrames);
BENCHMARK_CAPTURE(sliderMoveToFrame, mobilenetv2_int8, "mobilenetv2_int8")->Apply(inFrames);
BENCHMARK_CAPTURE(sliderMoveToFrame, mobilenetv2_f32, "mobilenetv2_f32")->Apply(inFrames);
BENCHMARK_CAPTURE(panAndZoomLongModel, memory, 0)->Apply(inFrames);
BENCHMARK_CAPTURE(panAndZoomLongModel, lifetimes, 1)->Apply(inFrames);
BENCHMARK(layOutLongModel)->Arg(kLongModel)->Arg(10 * kLongModel)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace fitscope::ui

int main(int argc, char** argv) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    benchmark::Initialize(&argc, argv);
    const QApplication application(argc, argv);
    fitscope::ui::setUpApplication();
    benchmark::RunSpecifiedBenchmarks();
    return 0;
}
