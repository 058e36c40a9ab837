#pragma once

#include <QObject>

#include "app/state/document.hpp"

namespace fitscope::ui {

// What is selected, hovered and found, in the variant that is shown. Until the user chooses, the
// selection keeps to the stage in the worst trouble, or else the peak.
class Selection : public QObject {
    Q_OBJECT

public:
    explicit Selection(const Document& document);

    [[nodiscard]] Item selected() const { return selected_; }
    [[nodiscard]] Item hovered() const { return hovered_; }
    // Operators whose name, type or shape holds the search text, rising.
    [[nodiscard]] const std::vector<OpId>& hits() const { return hits_; }

    void select(Item item);
    void hover(Item item);
    void selectPeak();
    // `direction` is 1 or -1. These wrap round. The first also visits stages that are at risk.
    void selectBroken(int direction);
    void selectHit(int direction);
    // By stages when a stage is selected, and otherwise by operators.
    void step(int direction);
    void search(const QString& text);

signals:
    void changed();
    // The user chose something, so it should come into view.
    void chosen();
    void hoverChanged();

private:
    void followSnapshot();
    void findHits();
    // The same item in another network of the same file, if it has one.
    [[nodiscard]] Item counterpartIn(const Analysis& analysis) const;
    [[nodiscard]] OpId nextAmong(const std::vector<OpId>& ops, int direction) const;

    const Document& document_;
    std::shared_ptr<const ModelFacts> facts_;
    Item selected_;
    Item hovered_;
    bool automatic_ = true;
    QString searched_;
    std::vector<OpId> hits_;
};

}  // namespace fitscope::ui
