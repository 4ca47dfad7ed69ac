#pragma once

#include <QLineEdit>

namespace kshelf::ui {

/// A line edit with an icon, which Escape clears.
class SearchField final : public QLineEdit {
public:
    SearchField(const char* name, const QString& iconName, const QString& accessibleName);

    /// Lets the arrow and page keys move through a list while the typing goes on.
    void steer(QWidget* list) { m_list = list; }

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    QWidget* m_list = nullptr;
};

} // namespace kshelf::ui
