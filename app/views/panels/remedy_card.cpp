#include "app/views/panels/remedy_card.hpp"

#include <QClipboard>
#include <QGuiApplication>
#include <QPushButton>

#include "app/state/qt_text.hpp"
#include "app/views/base/notice_bar.hpp"
#include "app/views/base/table_view.hpp"
#include "app/views/base/widgets.hpp"
#include "core/report/remedy_topics.hpp"

namespace fitscope::ui {
namespace {

// It adds the remedy to whatever is previewed already, or takes it out again.
QPushButton* makePreviewButton(Document& document, const Settings& base, const Remedy& remedy) {
    const Settings wanted = remedy.result->settings;
    const auto added = [=, &document] {
        return withChanges(document.request().settings(), wanted, base);
    };
    const auto previewed = [=, &document] {
        return document.preview() && added() == document.request().settings();
    };
    QPushButton* button = makeButton("Preview", [=, &document] {
        document.startPreview(previewed() ? withChanges(document.request().settings(), base, wanted)
                                          : added());
    });
    const auto refresh = [=, &document] {
        const char* adding = document.preview() ? "Add to the preview" : "Preview";
        button->setText(previewed() ? "Take out" : adding);
    };
    QObject::connect(&document, &Document::requestChanged, button, refresh);
    refresh();
    button->setAccessibleDescription(plain(remedy.title));
    return button;
}

// The dialog works on what the window shows, so the remedy is shown first.
QPushButton* makeHandOverButton(Workspace& workspace, const Remedy& remedy) {
    const bool file = remedy.deliverable == Deliverable::ModelFile;
    const Settings settings = remedy.result->settings;
    return makeButton(file ? "Save the model…" : "Export for firmware…", [=, &workspace] {
        const auto ask = [=, &workspace] {
            if (file) {
                emit workspace.wishes.fittedModel();
            } else {
                emit workspace.wishes.firmwareExport();
            }
        };
        Document& document = workspace.document;
        document.startPreview(settings);
        if (file || document.analysis().settings == settings) {
            ask();
        } else {
            QObject::connect(
                &document, &Document::snapshotChanged, &workspace.wishes, ask,
                static_cast<Qt::ConnectionType>(Qt::QueuedConnection | Qt::SingleShotConnection));
        }
    });
}

TableView* makeChannelTable(Workspace& workspace, const Remedy& remedy) {
    constexpr int kMostRows = 6;
    auto* table = new TableView(workspace, "channels", "New channel counts");
    table->setTable(channelTable(remedy));
    table->fitTo(1, kMostRows);
    return table;
}

QString movesOf(const RemedyBlock& block) {
    QStringList moves;
    for (const std::string& figure : block.figures) {
        moves << plain(figure).replace(' ', QChar(QChar::Nbsp));
    }
    return moves.join(";  ");
}

}  // namespace

QWidget* makeRemedyCard(Workspace& workspace, const Analysis& before, const Remedy& remedy,
                        bool recommended) {
    const RemedyBlock block = remedyBlock(before, remedy);
    auto* card = new TonedStrip;
    setNames(card, recommended ? "recommended" : "remedy", plain(block.title));
    card->setTone(block.verdict.tone);
    auto* column = new QVBoxLayout(card);
    column->setContentsMargins(12, 6, 8, 7);
    column->setSpacing(3);
    column->addWidget(makeParagraph((recommended ? "Recommended: " : "") + worded(block.title),
                                    LineLabel::Style::Bold));
    column->addWidget(
        makeParagraph(plain(block.verdict.text) +
                      (remedy.retraining ? ". Needs retraining." : ". No retraining.")));
    column->addWidget(makeParagraph(worded(remedy.text), LineLabel::Style::Muted));
    if (!block.figures.empty()) {
        column->addWidget(makeParagraph(movesOf(block), LineLabel::Style::Muted));
    }
    column->addWidget(makeParagraph(worded(remedy.nextStep)));

    QHBoxLayout* buttons =
        makeRow({makePreviewButton(workspace.document, before.settings, remedy)});
    if (remedy.deliverable == Deliverable::Channels) {
        TableView* channels = makeChannelTable(workspace, remedy);
        column->addWidget(channels);
        buttons->addWidget(makeButton("Save the counts…", [channels] { channels->askAndSave(); }));
    } else if (remedy.deliverable != Deliverable::Nothing) {
        buttons->addWidget(makeHandOverButton(workspace, remedy));
    }
    const QString options = toQt(block.options);
    QPushButton* copy =
        makeButton("Copy options", [options] { QGuiApplication::clipboard()->setText(options); });
    copy->setToolTip(tooltip("For the command line: " + options));
    copy->setFlat(true);
    buttons->addStretch(1);
    buttons->addWidget(copy);
    column->addLayout(buttons);
    return card;
}

}  // namespace fitscope::ui
