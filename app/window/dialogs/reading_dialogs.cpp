#include "app/window/dialogs/reading_dialogs.hpp"

#include <QDialog>
#include <QMessageBox>

#include "app/state/qt_text.hpp"
#include "app/views/base/text_pane.hpp"
#include "app/views/base/widgets.hpp"
#include "app/views/panels/log_panel.hpp"
#include "core/base/text.hpp"
#include "core/base/version.hpp"

namespace fitscope::ui {
namespace {

void showInDialog(QWidget* content, const QString& title, QWidget* parent) {
    auto* dialog = new QDialog(parent);
    dialog->setWindowTitle(title);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QVBoxLayout* column = makeColumn(dialog);
    column->addWidget(content, 1);
    column->addLayout(
        makeRow({nullptr, makeButton("Close", [dialog] { dialog->close(); })}, {8, 6, 8, 8}));
    dialog->resize(620, 580);
    dialog->show();
    content->setFocus();
}

}  // namespace

void showGlossary(Workspace& workspace, QWidget* parent) {
    const auto write = [](RichText& text) {
        for (const Term& term : glossary()) {
            text.heading(toQt(capitalised(std::string(term.name))));
            text.paragraph(toQt(term.meaning));
        }
    };
    showInDialog(new TextPane(workspace, "glossary", "Terms", write), "Terms", parent);
}

void showAbout(QWidget* parent) {
    QMessageBox::about(
        parent, "About fitscope",
        "<h3>fitscope " + html(version()) +
            "</h3><p>See whether a neural network fits a microcontroller, and why not.</p>"
            "<p>Free software under the GNU General Public License, version 3 or later. "
            "Built with Qt and QCustomPlot.</p>");
}

void showLogDialog(Workspace& workspace, QWidget* parent) {
    showInDialog(makeLogPanel(workspace), "Explain an error", parent);
}

}  // namespace fitscope::ui
