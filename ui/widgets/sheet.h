#pragma once

#include <QScrollArea>

class QVBoxLayout;

namespace kshelf::ui {

/// A scrolling column of sections that is rebuilt whenever what it shows changes.
class Sheet : public QScrollArea {
public:
    explicit Sheet(QMargins margins = {20, 16, 20, 20});

    /// Replaces the content with what `fill` adds. Keeps the scroll position and the focus if asked.
    void rebuild(const std::function<void()>& fill, bool keepPosition = false);
    /// Adds a column under a caption, which may be empty.
    QVBoxLayout* section(const QString& title, int spacing = 8);

private:
    QMargins m_margins;
    QVBoxLayout* m_body = nullptr;
};

} // namespace kshelf::ui
