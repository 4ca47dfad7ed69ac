#pragma once

#include "core/read/snippet.h"
#include "ui/widgets/badge.h"

#include <QListView>

#include <functional>
#include <optional>

namespace kshelf::ui {

struct ListItem {
    MarkedText title;
    MarkedText detail; ///< Under the title.
    QString icon;
    Tone tone = Tone::Neutral;
    QString note; ///< At the right edge.
    std::optional<Mark> mark;
    int indent = 0;
    bool isHeading = false; ///< It names the items below it, and cannot be chosen.
    std::function<void()> open;
};

ListItem listHeading(std::string title, QString note = {});

/// Rows of plain text with highlighted matches. A click or Enter opens one.
class ItemList final : public QListView {
    Q_OBJECT

public:
    ItemList(const char* name, const QString& accessibleName, int detailLines = 1);

    void setItems(std::vector<ListItem> items, bool keepPosition = false);
    const std::vector<ListItem>& items() const { return m_items; }
    /// Moves to that item, or to the next one if it is a heading.
    void moveTo(int row);
    void openCurrent();

signals:
    void moved(int row);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    class Model;

    std::vector<ListItem> m_items;
    Model* m_model;
};

} // namespace kshelf::ui
