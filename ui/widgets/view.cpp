#include "ui/widgets/view.h"

#include <QAction>
#include <QActionGroup>

namespace kshelf::ui {

View::View(const char* name, QString title, QString iconName)
    : m_title(std::move(title)), m_iconName(std::move(iconName)), m_ownCommands(new QActionGroup(this)) {
    setObjectName(name);
    m_ownCommands->setExclusionPolicy(QActionGroup::ExclusionPolicy::None);
    m_ownCommands->setEnabled(false);
}

void View::setCurrent(bool current) {
    m_ownCommands->setEnabled(current);
}

void View::setSummary(const QString& summary) {
    m_summary = summary;
    emit summaryChanged();
}

QAction* View::addCommand(Menu menu, const char* name, const QString& text, const QKeySequence& shortcut,
                          std::function<void()> run) {
    auto* action = new QAction(text, this);
    action->setObjectName(name);
    action->setShortcut(shortcut);
    connect(action, &QAction::triggered, this, std::move(run));
    if (menu != Menu::File)
        m_ownCommands->addAction(action);
    m_commands.emplace_back(menu, action);
    return action;
}

} // namespace kshelf::ui
