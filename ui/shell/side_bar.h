#pragma once

#include <QFrame>

class QButtonGroup;

namespace kshelf::ui {

class View;

/// A button for each view, with that view's count.
class SideBar final : public QFrame {
    Q_OBJECT

public:
    explicit SideBar(const std::vector<View*>& views);

    void mark(int index);

signals:
    void chosen(int index);

private:
    QButtonGroup* m_buttons;
};

} // namespace kshelf::ui
