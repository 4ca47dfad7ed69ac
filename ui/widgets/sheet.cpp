#include "ui/widgets/sheet.h"

#include "ui/widgets/parts.h"

#include <QApplication>
#include <QScrollBar>

namespace kshelf::ui {

Sheet::Sheet(QMargins margins) : m_margins(margins) {
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
}

void Sheet::rebuild(const std::function<void()>& fill, bool keepPosition) {
    const int position = keepPosition ? verticalScrollBar()->value() : 0;
    const QWidget* focused = keepPosition ? QApplication::focusWidget() : nullptr;
    const QString focusedName = focused != nullptr && isAncestorOf(focused) ? focused->objectName() : QString();
    auto* body = new QWidget;
    body->setObjectName("scrollBody");
    m_body = column({}, 20, m_margins);
    body->setLayout(m_body);
    fill();
    m_body->addStretch(1);
    // One of its own buttons may have asked for this.
    if (QWidget* old = takeWidget())
        old->deleteLater();
    setWidget(body);
    body->setAutoFillBackground(false);
    verticalScrollBar()->setValue(position);
    if (QWidget* again = focusedName.isEmpty() ? nullptr : body->findChild<QWidget*>(focusedName))
        again->setFocus();
}

QVBoxLayout* Sheet::section(const QString& title, int spacing) {
    QVBoxLayout* added = column({}, spacing);
    m_body->addLayout(added);
    if (!title.isEmpty())
        added->addWidget(caption(title));
    return added;
}

} // namespace kshelf::ui
