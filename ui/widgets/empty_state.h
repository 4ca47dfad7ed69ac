#pragma once

#include <QWidget>

class QPushButton;

namespace kshelf::ui {

class TextBlock;

/// Says why a view is empty, and offers what to do next.
class EmptyState final : public QWidget {
public:
    EmptyState(const QString& iconName, const char* name);

    void explain(const QString& title, const QString& why, const QString& actionText = {},
                 std::function<void()> action = {});

private:
    TextBlock* m_title;
    TextBlock* m_why;
    QPushButton* m_button;
    std::function<void()> m_action;
};

} // namespace kshelf::ui
