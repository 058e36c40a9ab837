#pragma once

#include <QAbstractTableModel>
#include <QTableView>

#include "app/state/workspace.hpp"
#include "core/report/tables.hpp"

namespace fitscope::ui {

// A Table, sorted and filtered. A "source" is a row's place in the Table.
class TableModel : public QAbstractTableModel {
public:
    static constexpr int kShareRole = Qt::UserRole;  // Of the largest size in the column.
    using Filter = std::function<bool(int source)>;

    using QAbstractTableModel::QAbstractTableModel;

    // Rows stay if a cell holds `text`, and `keep` is empty or passes them.
    void setTable(Table table, const QString& text = {}, const Filter& keep = {});
    [[nodiscard]] Table shownTable() const;
    [[nodiscard]] int sourceOf(int row) const { return order_[row]; }
    [[nodiscard]] int rowOf(int source) const;

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation,
                                      int role) const override;
    void sort(int column, Qt::SortOrder order) override;

private:
    void sortRows();

    Table table_;
    std::vector<int> order_;
    std::vector<double> largest_;
    int sortColumn_ = kNone;
    Qt::SortOrder sortOrder_ = Qt::AscendingOrder;
};

class TableView : public QTableView {
    Q_OBJECT

public:
    TableView(Workspace& workspace, const QString& name, const QString& title);

    void setTable(Table table, const QString& text = {}, const TableModel::Filter& keep = {});
    // Makes it as wide as it is given room for, by that column, and as high as so many rows.
    void fitTo(int stretchedColumn, int mostRows);
    // Without `picked`.
    void markSource(int source);
    // Of the rows that show, in their order.
    [[nodiscard]] std::string csv() const { return toCsv(model_->shownTable()); }
    void copy() const;
    void askAndSave();

signals:
    void picked(int source);
    // By a double click or Enter.
    void opened(int source);

protected:
    void contextMenuEvent(QContextMenuEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    Workspace& workspace_;
    TableModel* model_;
    QStringList titles_;
    bool marking_ = false;
};

}  // namespace fitscope::ui
