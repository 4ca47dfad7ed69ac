#pragma once

#include <QStatusBar>

class QLabel;

namespace kshelf::ui {

class Library;

/// The current view's summary, the latest news, and the progress of long reading with a way to cancel it.
class StatusBar final : public QStatusBar {
public:
    explicit StatusBar(Library& library);

    void setSummary(const QString& summary);
    void announce(const QString& news);

private:
    QLabel* m_summary;
    QLabel* m_news;
};

} // namespace kshelf::ui
