#include "app/views/plots/memory_panes.hpp"

#include <QComboBox>

#include "app/figures/lifetime_figure.hpp"
#include "app/figures/memory_figure.hpp"
#include "app/views/base/widgets.hpp"
#include "app/views/plots/operator_view.hpp"

namespace fitscope::ui {
namespace {

// It sits in the corner of the view's gutter, which costs the plots no height.
void placeSwitch(QComboBox* choice, QWidget* view) {
    QFont font = choice->font();
    font.setPixelSize(screenTheme().font.pixelSize());
    choice->setFont(font);
    choice->setParent(view);
    choice->setGeometry(2, 1, static_cast<int>(kGutter) - 6, QFontMetrics(font).height() + 5);
    QObject::connect(choice, &QComboBox::currentIndexChanged, view, qOverload<>(&QWidget::update));
}

// Until the user picks one for a model, the switch shows the choice that suits its analysis.
void followAnalysis(QComboBox* choice, Document& document, int (*suited)(const Analysis&)) {
    const auto picked = std::make_shared<bool>(false);
    QObject::connect(choice, &QComboBox::activated, choice, [picked] { *picked = true; });
    QObject::connect(&document, &Document::modelOpened, choice, [picked] { *picked = false; });
    QObject::connect(&document, &Document::snapshotChanged, choice, [=, &document] {
        if (!*picked) {
            choice->setCurrentIndex(suited(document.analysis()));
        }
    });
}

}  // namespace

QWidget* makeMemoryPane(Workspace& workspace) {
    auto* measure = new QComboBox;
    setNames(measure, "measure", "What the bars measure");
    measure->addItems({"Fast", "Slow", "Traffic", "Flash", "MACs"});
    auto* view = new OperatorView(
        workspace, "memory", "Memory",
        [measure](Canvas& canvas, const QRectF& area, const Scene& scene) {
            paintMemory(canvas, area, scene, static_cast<Measure>(measure->currentIndex()));
        });
    placeSwitch(measure, view);
    followAnalysis(measure, workspace.document,
                   [](const Analysis& analysis) { return static_cast<int>(measureFor(analysis)); });
    return view;
}

QWidget* makeLifetimePane(Workspace& workspace) {
    auto* pool = new QComboBox;
    setNames(pool, "pool", "The pool to show");
    pool->addItems({"Fast", "Slow"});
    auto* view = new OperatorView(workspace, "lifetimes", "Lifetimes",
                                  [pool](Canvas& canvas, const QRectF& area, const Scene& scene) {
                                      paintLifetimes(canvas, area, scene,
                                                     static_cast<Memory>(pool->currentIndex()));
                                  });
    placeSwitch(pool, view);
    followAnalysis(pool, workspace.document, [](const Analysis& analysis) {
        return analysis.plan.slowBytes > analysis.plan.fastBytes ? 1 : 0;
    });
    return view;
}

}  // namespace fitscope::ui
