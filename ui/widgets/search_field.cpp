#include "ui/widgets/search_field.h"

#include "ui/widgets/icons.h"
#include "ui/widgets/say.h"

#include <QAction>
#include <QCoreApplication>
#include <QKeyEvent>

namespace kshelf::ui {

SearchField::SearchField(const char* name, const QString& iconName, const QString& accessibleName) {
    setObjectName(name);
    setAccessibleName(accessibleName);
    setAcceptDrops(false); // a dropped folder is the window's
    addAction(icon(iconName), LeadingPosition)->setText(accessibleName);
    QAction* clearing = addAction(icon("close"), TrailingPosition);
    clearing->setText(say("Clear"));
    clearing->setVisible(false);
    connect(clearing, &QAction::triggered, this, &QLineEdit::clear);
    connect(this, &QLineEdit::textChanged, clearing,
            [clearing](const QString& now) { clearing->setVisible(!now.isEmpty()); });
}

void SearchField::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    if (m_list != nullptr &&
        (key == Qt::Key_Up || key == Qt::Key_Down || key == Qt::Key_PageUp || key == Qt::Key_PageDown))
        QCoreApplication::sendEvent(m_list, event);
    else if (key == Qt::Key_Escape && !text().isEmpty())
        clear();
    else
        QLineEdit::keyPressEvent(event);
}

} // namespace kshelf::ui
