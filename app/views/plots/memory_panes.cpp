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

}  // namespace

QWidget* makeMemoryPane(Workspace& workspace) {
    auto* measure = new QComboBox;
    setNames(measure, "measure", "What the bars measure");
    measure->addItems({"Fast", "Slow", "Traffic"});
    auto* view = new OperatorView(
        workspace, "memory", "Memory",
        [measure](Canvas& canvas, const QRectF& area, const Scene& scene) {
            paintMemory(canvas, area, scene, static_cast<Measure>(measure->currentIndex()));
        });
    placeSwitch(measure, view);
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
    // Until the user picks one, it shows the pool that holds more.
    const auto following =
        QObject::connect(&workspace.document, &Document::snapshotChanged, pool, [pool, &workspace] {
            const Plan& plan = workspace.document.analysis().plan;
            pool->setCurrentIndex(plan.slowBytes > plan.fastBytes ? 1 : 0);
        });
    QObject::connect(pool, &QComboBox::activated, pool,
                     [following] { QObject::disconnect(following); });
    return view;
}

}  // namespace fitscope::ui
