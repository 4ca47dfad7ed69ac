#pragma once

#include "core/read/place.h"

#include <QTabBar>

#include <vector>

namespace kshelf::ui {

/// A place as it was left. An empty path is the start page.
struct Visit {
    Place place;
    int position = 0;
};

/// The open tabs, each with a history of its own. There is always one.
class PageTabs final : public QTabBar {
    Q_OBJECT

public:
    PageTabs();

    Visit& visit();
    void go(const Place& place, bool inNewTab);
    /// -1 is back, 1 is forward.
    bool canStep(int direction) const;
    void step(int direction);
    void closeTab(int index);
    void nameCurrent(const std::string& title);

    /// What each tab shows.
    std::vector<Visit> visits() const;
    void reset(const std::vector<Visit>& visits, int current);

signals:
    void visitChanged();

protected:
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    struct History {
        std::vector<Visit> visits;
        int at = 0;
    };

    void add(const Visit& visit);
    void name(int index, const std::string& title);

    std::vector<History> m_histories;
};

} // namespace kshelf::ui
