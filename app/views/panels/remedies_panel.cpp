#include "app/views/panels/remedies_panel.hpp"

#include <QClipboard>
#include <QGuiApplication>
#include <QScrollArea>
#include <QToolButton>

#include "app/state/qt_text.hpp"
#include "app/views/base/notice_bar.hpp"
#include "core/report/topics.hpp"

namespace fitscope::ui {
namespace {

QPushButton* makePreviewButton(Document& document, const Remedy& remedy) {
    const Settings settings = remedy.result->settings;
    const auto previewed = [&document, settings] {
        return document.preview() && document.request().settings() == settings;
    };
    QPushButton* button = makeButton("Preview", [=, &document, title = remedy.title] {
        if (previewed()) {
            document.back();
        } else {
            document.startPreview(settings, title);
        }
    });
    const auto refresh = [=] { button->setText(previewed() ? "Back" : "Preview"); };
    QObject::connect(&document, &Document::requestChanged, button, refresh);
    refresh();
    button->setAccessibleDescription(plain(remedy.title));
    return button;
}

QPushButton* makeSaveButton(Workspace& workspace, const Remedy& remedy) {
    return makeButton("Save…",
                      [&workspace, settings = remedy.result->settings, title = remedy.title] {
                          workspace.document.startPreview(settings, title);
                          emit workspace.wishes.fittedModel();
                      });
}

QWidget* makeRemedyCard(Workspace& workspace, const Analysis& before, const Remedy& remedy) {
    const RemedyBlock block = remedyBlock(before, remedy);
    auto* card = new TonedStrip;
    setNames(card, "remedy", plain(block.title));
    card->setTone(block.verdict.tone);
    auto* column = new QVBoxLayout(card);
    column->setContentsMargins(12, 6, 8, 7);
    column->setSpacing(3);
    column->addWidget(makeParagraph(plain(block.title), LineLabel::Style::Bold));
    column->addWidget(makeParagraph(plain(block.verdict.text)));
    column->addWidget(makeParagraph(plain(block.text), LineLabel::Style::Muted));
    if (!remedy.result) {
        return card;
    }
    auto* figures = new QGridLayout;
    figures->setVerticalSpacing(1);
    figures->setColumnStretch(1, 1);
    for (const Change& change : changesBetween(before, *remedy.result)) {
        auto* label = new LineLabel("figure", LineLabel::Style::Muted, 0.92);
        auto* move = new LineLabel("move", LineLabel::Style::Regular, 0.92);
        label->setText(plain(change.label));
        move->setText(plain(change.before + " → " + change.after));
        move->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
        const int row = figures->rowCount();
        figures->addWidget(label, row, 0);
        figures->addWidget(move, row, 1);
    }
    column->addLayout(figures);
    const QString options = toQt(block.options);
    QPushButton* copy =
        makeButton("Copy options", [options] { QGuiApplication::clipboard()->setText(options); });
    copy->setToolTip(tooltip(options));
    QHBoxLayout* buttons = makeRow({makePreviewButton(workspace.document, remedy), copy, nullptr});
    if (remedy.result->settings.whatIf.rewrite && remedy.result->hasWorkingPlan()) {
        buttons->insertWidget(1, makeSaveButton(workspace, remedy));
    }
    column->addLayout(buttons);
    return card;
}

void addUnhelpful(QVBoxLayout* column, const std::vector<Remedy>& unhelpful) {
    auto* fold = new QToolButton;
    setNames(fold, "unhelpful", "Changes that do not help");
    fold->setText(QString("Does not help (%1)").arg(unhelpful.size()));
    fold->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    fold->setArrowType(Qt::RightArrow);
    fold->setAutoRaise(true);
    fold->setCheckable(true);
    auto* list = new QWidget;
    QVBoxLayout* entries = makeColumn(list);
    for (const Remedy& remedy : unhelpful) {
        entries->addWidget(makeParagraph(plain(remedy.title), LineLabel::Style::Bold));
        entries->addWidget(makeParagraph(plain(remedy.text), LineLabel::Style::Muted));
        entries->addSpacing(8);
    }
    column->addWidget(fold);
    column->addWidget(list);
    list->hide();
    QObject::connect(fold, &QToolButton::toggled, list, [=](bool open) {
        fold->setArrowType(open ? Qt::DownArrow : Qt::RightArrow);
        list->setVisible(open);
    });
}

}  // namespace

RemediesPanel::RemediesPanel(Workspace& workspace)
    : StudyPane(workspace, "Finding remedies"), scroller_(new QScrollArea) {
    setNames(this, "remedies", "Remedies");
    scroller_->setWidgetResizable(true);
    scroller_->setFrameShape(QFrame::NoFrame);
    scroller_->setBackgroundRole(QPalette::Base);
    scroller_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setContent(scroller_);
}

Settings RemediesPanel::question() const {
    return workspace().document.settingsBeforePreview();
}

JobLane::Work RemediesPanel::workFor(const AnalyzerPtr& analyzer, const Settings& settings) {
    return [=, this](const JobLane::Job& job) {
        job.deliver([this, advice = advise(*analyzer, settings, task().progressOf(job))] {
            if (accept(advice)) {
                present(*advice);
            }
        });
    };
}

void RemediesPanel::present(const Advice& advice) {
    auto* cards = new QWidget;
    cards->setBackgroundRole(QPalette::Base);
    auto* column = new QVBoxLayout(cards);
    column->setSpacing(8);
    if (advice.best(1).empty()) {
        column->addWidget(makeParagraph(plain(noRemedySentence(*advice.before))));
    }
    for (const bool retraining : {false, true}) {
        if (std::ranges::find(advice.remedies, retraining, &Remedy::retraining) !=
            advice.remedies.end()) {
            column->addWidget(makeParagraph(retraining ? "Needs retraining" : "No retraining",
                                            LineLabel::Style::Bold));
        }
        for (const Remedy& remedy : advice.remedies) {
            if (remedy.retraining == retraining) {
                column->addWidget(makeRemedyCard(workspace(), *advice.before, remedy));
            }
        }
    }
    if (!advice.remedies.empty()) {
        column->addWidget(makeParagraph(toQt(kAccuracyCaveat), LineLabel::Style::Muted));
    }
    if (!advice.unhelpful.empty()) {
        addUnhelpful(column, advice.unhelpful);
    }
    column->addStretch(1);
    scroller_->setWidget(cards);
}

}  // namespace fitscope::ui
