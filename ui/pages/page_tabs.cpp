#include "ui/pages/page_tabs.h"

#include "core/base/paths.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"

#include <QAction>
#include <QMouseEvent>

namespace kshelf::ui {

PageTabs::PageTabs() {
    setObjectName("pageTabs");
    setAccessibleName(say("Open pages"));
    setExpanding(false);
    setElideMode(Qt::ElideRight);
    setUsesScrollButtons(true);
    add({});
    connect(this, &QTabBar::currentChanged, this, &PageTabs::visitChanged);
}

Visit& PageTabs::visit() {
    History& history = m_histories.at(currentIndex());
    return history.visits.at(history.at);
}

void PageTabs::add(const Visit& visit) {
    m_histories.push_back({{visit}});
    const int index = addTab({});
    name(index, fs::path(visit.place.path).filename().string());
    auto* closing = new QAction(say("Close Tab"), this);
    QWidget* cross = toolButton(closing, "close");
    closing->setParent(cross);
    cross->setFocusPolicy(Qt::NoFocus);
    setTabButton(index, RightSide, cross);
    connect(closing, &QAction::triggered, this, [this, cross] { closeTab(tabAt(cross->geometry().center())); });
}

void PageTabs::go(const Place& place, bool inNewTab) {
    if (inNewTab) {
        add({place});
        return setCurrentIndex(count() - 1);
    }
    History& history = m_histories.at(currentIndex());
    const bool isReload =
        visit().place.path == place.path && visit().position == 0 && place.anchor.empty() && place.line == 0;
    history.at += isReload ? 0 : 1;
    history.visits.resize(history.at);
    history.visits.push_back({place});
    emit visitChanged();
}

bool PageTabs::canStep(int direction) const {
    const History& history = m_histories.at(currentIndex());
    return history.at + direction >= 0 && history.at + direction < static_cast<int>(history.visits.size());
}

void PageTabs::step(int direction) {
    if (!canStep(direction))
        return;
    m_histories.at(currentIndex()).at += direction;
    emit visitChanged();
}

void PageTabs::closeTab(int index) {
    if (index < 0)
        return;
    if (count() == 1)
        return reset({}, 0);
    const bool wasCurrent = index == currentIndex();
    QSignalBlocker quiet(this);
    m_histories.erase(m_histories.begin() + index);
    removeTab(index);
    quiet.unblock();
    if (wasCurrent)
        emit visitChanged();
}

void PageTabs::name(int index, const std::string& title) {
    setTabText(index, title.empty() ? say("Start") : withoutMnemonics(qs(printable(shorten(title, 28)))));
    setTabToolTip(index, plainToolTip(qs(title)));
}

void PageTabs::nameCurrent(const std::string& title) {
    name(currentIndex(), title);
}

std::vector<Visit> PageTabs::visits() const {
    std::vector<Visit> shown;
    shown.reserve(m_histories.size());
    for (const History& history : m_histories)
        shown.push_back(history.visits.at(history.at));
    return shown;
}

void PageTabs::reset(const std::vector<Visit>& visits, int current) {
    QSignalBlocker quiet(this);
    while (count() > 0)
        removeTab(0);
    m_histories.clear();
    for (const Visit& each : visits.empty() ? std::vector<Visit>(1) : visits)
        add(each);
    setCurrentIndex(std::clamp(current, 0, count() - 1));
    quiet.unblock();
    emit visitChanged();
}

void PageTabs::mouseReleaseEvent(QMouseEvent* event) {
    if (event->button() == Qt::MiddleButton)
        closeTab(tabAt(event->position().toPoint()));
    QTabBar::mouseReleaseEvent(event);
}

} // namespace kshelf::ui
