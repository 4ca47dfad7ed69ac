#pragma once

#include "core/base/text.h"

#include <QWidget>

class QFrame;
class QPushButton;

namespace kshelf {
struct Catalogue;
}

namespace kshelf::ui {

class Sheet;
class TextBlock;

/// The banners under the header: that this is the demo, what could not be read, and what just failed.
class Notices final : public QWidget {
    Q_OBJECT

public:
    Notices();

    void present(const Catalogue& catalogue);
    /// An empty message takes the banner away.
    void showFailure(const QString& message);

    /// The shelves whose folders have vanished. They are named if others are open.
    void showGone(const Strings& shelves, bool amongShelves);

signals:
    void openRequested();

private:
    TextBlock* m_problemText;
    TextBlock* m_failureText;
    TextBlock* m_goneText;
    QPushButton* m_details;
    Sheet* m_problemList;
    QFrame* m_demo;
    QFrame* m_plain;
    QFrame* m_problems;
    QFrame* m_failure;
    QFrame* m_gone;
};

} // namespace kshelf::ui
