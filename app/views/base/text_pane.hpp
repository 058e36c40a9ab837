#pragma once

#include <QTextBrowser>
#include <QTimer>

#include "app/figures/theme.hpp"
#include "app/state/workspace.hpp"
#include "core/report/blocks.hpp"

namespace fitscope::ui {

// Builds rich text. It takes only plain text, and escapes all of it.
class RichText {
public:
    // Plain text that may be a link to an item, and may have a tooltip of our own wording.
    struct Piece {
        QString text;
        Item item = {};
        QString tip = {};
    };

    void heading(const QString& text, const QString& anchor = {});
    void paragraph(const QString& text);
    void remark(const QString& text);
    void links(const std::vector<Piece>& pieces);
    void finding(const Analysis& analysis, const Finding& finding);
    // Rows that follow each other make one table. All cells but the first are set right.
    void row(const std::vector<Piece>& cells);
    void sizeRow(const Piece& label, Bytes size);
    // With a bar for its share of `most`.
    void barRow(const Piece& label, Bytes size, Bytes most);
    // Headings, paragraphs, lists, tables and code; other blocks are left out.
    void blocks(const Blocks& blocks);

    [[nodiscard]] QString finish();

private:
    void table(const Table& table);
    // For a table too wide for a side panel: a paragraph a row.
    void records(const Table& table);
    void add(const QString& markup, bool isRow);
    [[nodiscard]] QString muted(const QString& markup) const;

    Theme theme_ = screenTheme();
    QString markup_;
    bool inTable_ = false;
};

// Shows rich text, and writes it again when asked to or when the theme changes. Its links select.
class TextPane : public QTextBrowser {
public:
    using Writer = std::function<void(RichText&)>;

    TextPane(Workspace& workspace, const QString& name, const QString& title, Writer writer);

    // Put off while it is hidden. During a drag it greys, and waits for the pointer to rest.
    void rewrite();

protected:
    void showEvent(QShowEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void showMarkup();

    const Document& asked_;
    Writer writer_;
    QString markup_;
    QTimer rest_;
};

}  // namespace fitscope::ui
