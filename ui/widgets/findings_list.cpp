#include "ui/widgets/findings_list.h"

#include "ui/widgets/item_list.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"

#include <QKeyEvent>

#include <algorithm>
#include <map>

namespace kshelf::ui {

Mark markOf(Severity severity) {
    if (severity == Severity::Error)
        return {say("Error"), Tone::Bad, "error"};
    return severity == Severity::Warning ? Mark{say("Warning"), Tone::Warning, "warning"}
                                         : Mark{say("Note"), Tone::Neutral, "info"};
}

FindingsList::FindingsList(const char* name) : m_list(new ItemList(name, say("Findings"))) {
    setLayout(column({m_list}));
    setFocusProxy(m_list);
    m_list->installEventFilter(this);
    connect(m_list, &ItemList::moved, this, &FindingsList::currentChanged);
    connect(m_list, &ItemList::clicked, this, &FindingsList::clicked);
    connect(m_list, &ItemList::doubleClicked, this, &FindingsList::openCurrent);
}

void FindingsList::present(Findings findings, Grouping grouping) {
    // A list that is at its first finding stays at its top, where a new error would appear.
    const Finding before = m_list->currentIndex().row() > 1 && current() != nullptr ? *current() : Finding();
    m_findings = std::move(findings);
    const bool byRule = grouping == Grouping::ByRule;
    std::map<std::pair<Severity, std::string>, std::vector<const Finding*>> groups;
    for (const Finding& finding : m_findings)
        groups[byRule ? std::pair(finding.severity, finding.rule) : std::pair(Severity::Error, finding.path)].push_back(
            &finding);

    std::vector<ListItem> items;
    std::pair<int, int> nearest{INT_MAX, 0}; // distance in lines, and row
    m_rows.clear();
    for (const auto& [key, members] : groups) {
        const Mark group = byRule ? markOf(key.first) : Mark{.icon = "page"};
        items.push_back({.title = {key.second},
                         .icon = group.icon,
                         .tone = group.tone,
                         .note = QString::number(members.size()),
                         .isHeading = true});
        m_rows.push_back(nullptr);
        for (const Finding* finding : members) {
            if (finding->rule == before.rule && finding->path == before.path && finding->message == before.message)
                nearest = std::min(nearest, {std::abs(finding->line - before.line), static_cast<int>(items.size())});
            const Mark mark = byRule ? Mark() : markOf(finding->severity);
            const std::string where = byRule              ? placeOf(finding->path, finding->line)
                                      : finding->line > 0 ? phrase("{}, line {}", finding->rule, finding->line)
                                                          : finding->rule;
            items.push_back({.title = {squeeze(finding->message)},
                             .detail = {where},
                             .icon = mark.icon,
                             .tone = mark.tone,
                             .indent = byRule ? 2 : 0});
            m_rows.push_back(finding);
        }
    }
    m_list->setItems(std::move(items), true);
    m_list->moveTo(nearest.second);
    if (m_rows.empty())
        emit currentChanged();
}

const Finding* FindingsList::current() const {
    return m_list->currentIndex().isValid() ? m_rows.at(m_list->currentIndex().row()) : nullptr;
}

void FindingsList::openCurrent() {
    if (const Finding* finding = current())
        emit opened(Finding(*finding));
}

bool FindingsList::eventFilter(QObject*, QEvent* event) {
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
    if (key == Qt::Key_Return || key == Qt::Key_Enter)
        openCurrent();
    return false;
}

} // namespace kshelf::ui
