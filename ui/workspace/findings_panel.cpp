#include "ui/workspace/findings_panel.h"

#include "ui/widgets/empty_state.h"
#include "ui/widgets/findings_list.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"

namespace kshelf::ui {

FindingsPanel::FindingsPanel()
    : m_list(new FindingsList("workspaceFindings")), m_message(new TextBlock({}, Face::Body)),
      m_remedy(new TextBlock({}, Face::Small, Ink::Muted)) {
    m_message->setObjectName("findingMessage");
    auto* empty = new EmptyState("check", "noWorkspaceFindings");
    empty->explain(say("The rules that ran found nothing."),
                   say("They run again whenever you save. They read the code and never run it: test it on your own "
                       "target."));
    QVBoxLayout* body = column();
    body->addWidget(m_list, 1);
    body->addWidget(panel("footer", column({m_message, m_remedy}, 3, {14, 8, 12, 8})));
    addWidget(empty);
    addWidget(panel("", body));
    connect(m_list, &FindingsList::currentChanged, this, &FindingsPanel::choose);
    connect(m_list, &FindingsList::clicked, this, &FindingsPanel::choose);
    connect(m_list, &FindingsList::opened, this, &FindingsPanel::opened);
}

void FindingsPanel::present(const Findings& findings) {
    const QSignalBlocker notTheUsersChoice(m_list);
    m_list->present(findings, FindingsList::Grouping::ByRule);
    setCurrentIndex(findings.empty() ? 0 : 1);
    explainCurrent();
}

void FindingsPanel::explainCurrent() {
    const Finding* current = m_list->current();
    m_message->setText(current != nullptr ? qs(shorten(current->message, 300)) : QString());
    m_remedy->setText(current != nullptr ? qs(current->remedy) : QString());
}

void FindingsPanel::choose() {
    explainCurrent();
    if (const Finding* current = m_list->current())
        emit chosen(Finding(*current));
}

} // namespace kshelf::ui
