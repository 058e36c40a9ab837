#include "app/views/base/table_view.hpp"

#include <QClipboard>
#include <QContextMenuEvent>
#include <QGuiApplication>
#include <QHeaderView>
#include <QMenu>
#include <QPainter>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QStyledItemDelegate>
#include <algorithm>
#include <cmath>

#include "app/figures/theme.hpp"
#include "app/state/qt_text.hpp"
#include "app/views/base/widgets.hpp"
#include "core/base/encoding.hpp"
#include "core/base/text.hpp"

namespace fitscope::ui {
namespace {

constexpr int kWidestColumn = 300;

// Styles give cells next to no margin, which runs a number into the text beside it.
QString padded(const QString& text) {
    return " " + text + " ";
}

class BarDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    [[nodiscard]] QString displayText(const QVariant& value,
                                      const QLocale& /*locale*/) const override {
        return padded(value.toString());
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        QStyledItemDelegate::paint(painter, option, index);
        const QRectF cell = option.rect.adjusted(7, 0, -7, 0);
        const double width = cell.width() * index.data(TableModel::kShareRole).toDouble();
        painter->fillRect(QRectF(cell.right() - width, cell.bottom() - 3, width, 2),
                          option.palette.link());
    }
};

Qt::Alignment alignmentOf(const Column& column) {
    return Qt::AlignVCenter | (column.kind == ColumnKind::Text ? Qt::AlignLeft : Qt::AlignRight);
}

}  // namespace

void TableModel::setTable(Table table, const QString& text, const Filter& keep) {
    beginResetModel();
    table_ = std::move(table);
    order_.clear();
    largest_.assign(table_.columns.size(), 0);
    const std::string wanted = lowercase(text.trimmed().toStdString());
    for (int source = 0; source < countOf(table_.rows); ++source) {
        std::vector<Cell>& cells = table_.rows[source];
        cells.resize(table_.columns.size());
        bool matches = wanted.empty();
        for (int column = 0; column < countOf(cells); ++column) {
            largest_[column] = std::max(largest_[column], cells[column].number.value_or(0));
            matches = matches || mentions(lowercase(cells[column].text), wanted);
        }
        if (matches && (!keep || keep(source))) {
            order_.push_back(source);
        }
    }
    sortRows();
    endResetModel();
}

Table TableModel::shownTable() const {
    Table shown = {table_.columns, {}};
    for (const int source : order_) {
        shown.rows.push_back(table_.rows[source]);
    }
    return shown;
}

int TableModel::rowOf(int source) const {
    const auto found = std::ranges::find(order_, source);
    return found == order_.end() ? kNone : static_cast<int>(found - order_.begin());
}

int TableModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : countOf(order_);
}

int TableModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : countOf(table_.columns);
}

QVariant TableModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const Column& column = table_.columns[index.column()];
    const Cell& cell = table_.rows[order_[index.row()]][index.column()];
    const double size = column.kind == ColumnKind::Size ? cell.number.value_or(0) : 0;
    switch (role) {
        case Qt::DisplayRole:
            return plain(shortened(cell.text, 200));
        case Qt::ToolTipRole:
            return tooltip(size > 0 ? exactSizeText(std::llround(size))
                                    : plain(shortened(cell.text, 1000)));
        case Qt::TextAlignmentRole:
            return static_cast<int>(alignmentOf(column));
        case Qt::BackgroundRole:
            if (cell.tone != Tone::Neutral) {
                const Theme theme = screenTheme();
                return QBrush(theme.tint(theme.colourOf(cell.tone), 0.18));
            }
            return {};
        case kShareRole:
            return size > 0 ? size / largest_[index.column()] : 0;
        default:
            return {};
    }
}

QVariant TableModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section < 0 || section >= countOf(table_.columns)) {
        return {};
    }
    const Column& column = table_.columns[section];
    if (role == Qt::TextAlignmentRole) {
        return static_cast<int>(alignmentOf(column));
    }
    return role == Qt::DisplayRole ? padded(plain(column.title)) : QVariant();
}

void TableModel::sort(int column, Qt::SortOrder order) {
    beginResetModel();
    sortColumn_ = column;
    sortOrder_ = order;
    sortRows();
    endResetModel();
}

void TableModel::sortRows() {
    std::ranges::sort(order_);
    if (sortColumn_ < 0 || sortColumn_ >= countOf(table_.columns)) {
        return;
    }
    const auto key = [&](int source) {
        const Cell& cell = table_.rows[source][sortColumn_];
        return std::tie(cell.number, cell.text);
    };
    std::ranges::stable_sort(order_, [&](int a, int b) {
        return sortOrder_ == Qt::AscendingOrder ? key(a) < key(b) : key(b) < key(a);
    });
}

TableView::TableView(Workspace& workspace, const QString& name, const QString& title)
    : workspace_(workspace), model_(new TableModel(this)) {
    setNames(this, name, title);
    setModel(model_);
    setItemDelegate(new BarDelegate(this));
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    setHorizontalScrollMode(ScrollPerPixel);
    setFrameShape(NoFrame);
    setShowGrid(false);
    setWordWrap(false);
    setTabKeyNavigation(false);
    setAlternatingRowColors(true);
    setTextElideMode(Qt::ElideMiddle);
    verticalHeader()->hide();
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 8);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setResizeContentsPrecision(200);
    horizontalHeader()->setSortIndicator(kNone, Qt::AscendingOrder);
    horizontalHeader()->setSortIndicatorClearable(true);
    setSortingEnabled(true);
    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this](const QItemSelection& rows) {
                if (!marking_ && !rows.isEmpty()) {
                    emit picked(model_->sourceOf(rows.front().top()));
                }
            });
    connect(this, &QTableView::activated, this,
            [this](const QModelIndex& index) { emit opened(model_->sourceOf(index.row())); });
}

void TableView::setTable(Table table, const QString& text, const TableModel::Filter& keep) {
    QStringList titles;
    for (const Column& column : table.columns) {
        titles << toQt(column.title);
    }
    const int scrolled = verticalScrollBar()->value();
    model_->setTable(std::move(table), text, keep);
    // Columns only widen while the table is of one kind, so that they keep still in a drag.
    const bool sameKind = std::exchange(titles_, titles) == titles;
    for (int column = 0; column < titles.size(); ++column) {
        const int wanted =
            std::max(sizeHintForColumn(column) + 6, horizontalHeader()->sectionSizeHint(column));
        setColumnWidth(
            column, std::max(std::min(wanted, kWidestColumn), sameKind ? columnWidth(column) : 0));
    }
    verticalScrollBar()->setValue(sameKind ? scrolled : 0);
}

void TableView::fitTo(int stretchedColumn, int mostRows) {
    for (int column = 0; column < titles_.size(); ++column) {
        setColumnWidth(column,
                       std::max(sizeHintForColumn(column),
                                fontMetrics().horizontalAdvance(padded(titles_[column])) + 10));
    }
    horizontalHeader()->setSectionResizeMode(stretchedColumn, QHeaderView::Stretch);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    const int rows = std::clamp(model_->rowCount({}), 1, mostRows);
    setFixedHeight(horizontalHeader()->sizeHint().height() +
                   (rows * verticalHeader()->defaultSectionSize()));
}

void TableView::markSource(int source) {
    const QScopedValueRollback<bool> quiet(marking_, true);
    const int row = model_->rowOf(source);
    if (row == kNone) {
        clearSelection();
    } else {
        selectRow(row);
    }
}

void TableView::copy() const {
    QGuiApplication::clipboard()->setText(toQt(csv()));
}

void TableView::askAndSave() {
    const QString suggestion =
        pathBeside(workspace_.document.analysis().model().path, "-" + objectName());
    const std::string content = csv();
    const QString path = askWhereToSave(this, "Save the table", suggestion, {"CSV table (*.csv)"});
    if (!path.isEmpty()) {
        workspace_.check(writeFileAtomically(path.toStdString(), content));
    }
}

void TableView::contextMenuEvent(QContextMenuEvent* event) {
    QMenu menu(this);
    menu.addAction("Copy as CSV", this, &TableView::copy);
    menu.addAction("Save as CSV…", this, &TableView::askAndSave);
    menu.exec(event->globalPos());
}

void TableView::keyPressEvent(QKeyEvent* event) {
    if (event->matches(QKeySequence::Copy)) {
        copy();
    } else {
        QTableView::keyPressEvent(event);
    }
}

void TableView::paintEvent(QPaintEvent* event) {
    QTableView::paintEvent(event);
    if (model_->rowCount({}) == 0) {
        QPainter painter(viewport());
        painter.setPen(palette().color(QPalette::PlaceholderText));
        painter.drawText(viewport()->rect(), Qt::AlignCenter, "No row passes the filter.");
    }
}

}  // namespace fitscope::ui
