#include "ui/widgets/empty_state.h"

#include "ui/widgets/parts.h"

namespace kshelf::ui {

EmptyState::EmptyState(const QString& iconName, const char* name)
    : m_title((new TextBlock({}, Face::Strong))->centred()),
      m_why((new TextBlock({}, Face::Body, Ink::Muted))->centred()), m_button(button({}, "")) {
    setObjectName(name);
    m_button->setObjectName(objectName() + "Action");
    setLayout(column({stretch, row({stretch, iconView(iconName, Tone::Neutral, 32), stretch}), m_title, m_why,
                      row({stretch, m_button, stretch}), stretch, stretch},
                     10, {36, 24, 36, 24}));
    connect(m_button, &QPushButton::clicked, this, [this] {
        const auto action = m_action; // it may replace itself
        action();
    });
}

void EmptyState::explain(const QString& title, const QString& why, const QString& actionText,
                         std::function<void()> action) {
    m_title->setText(title);
    m_why->setText(why);
    m_button->setText(actionText);
    m_button->setVisible(bool(action));
    m_action = std::move(action);
}

} // namespace kshelf::ui
