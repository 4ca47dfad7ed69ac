#include "ui/widgets/finding_browser.h"

#include "ui/widgets/code_view.h"
#include "ui/widgets/empty_state.h"
#include "ui/widgets/findings_list.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"

#include <QComboBox>
#include <QPushButton>

namespace kshelf::ui {

FindingBrowser::FindingBrowser(const char* name)
    : m_empty(new EmptyState("check", "noFindings")), m_grouping(choice("findingGrouping", say("Grouping"))),
      m_list(new FindingsList(name)), m_place(new TextBlock({}, Face::SmallCode, Ink::Muted)),
      m_message(new TextBlock({}, Face::Strong)), m_remedy(new TextBlock({}, Face::Body, Ink::Muted)),
      m_code(new CodeView("findingCode", say("Source code"))) {
    m_grouping->addItems({say("Grouped by rule"), say("Grouped by file")});
    QPushButton* editing = button(say("Open in Editor"), "editFinding");
    QHBoxLayout* heading = row({}, 16, {20, 14, 20, 12});
    heading->addLayout(column({m_place, m_message, m_remedy}, 4), 1);
    heading->addWidget(editing, 0, Qt::AlignTop);
    QVBoxLayout* detail = column({panel("bar", heading)});
    detail->addWidget(m_code, 1);
    addWidget(panel("page", column({m_empty})));
    addWidget(splitter({panel("page", column({row({m_grouping}, 0, {12, 10, 12, 4}), m_list})), panel("page", detail)},
                       {440, 700}, 1));
    setFocusProxy(m_list);

    connect(m_grouping, &QComboBox::currentIndexChanged, this, &FindingBrowser::regroup);
    connect(m_list, &FindingsList::currentChanged, this, &FindingBrowser::presentCurrent);
    connect(m_list, &FindingsList::opened, this, &FindingBrowser::opened);
    connect(editing, &QPushButton::clicked, this, [this] {
        if (const Finding* finding = m_list->current())
            emit editRequested(*finding);
    });
}

void FindingBrowser::present(Findings findings, SourceLookup lookup) {
    m_findings = std::move(findings);
    m_lookup = std::move(lookup);
    setCurrentIndex(m_findings.empty() ? 0 : 1);
    regroup();
}

void FindingBrowser::regroup() {
    m_list->present(m_findings,
                    m_grouping->currentIndex() == 0 ? FindingsList::Grouping::ByRule : FindingsList::Grouping::ByFile);
    presentCurrent();
}

void FindingBrowser::presentCurrent() {
    const Finding* current = m_list->current();
    if (current == nullptr)
        return m_job.cancel();
    m_place->setText(qs(placeOf(current->path, current->line) + "  " + current->rule));
    m_message->setText(qs(current->message));
    m_remedy->setText(qs(current->remedy));
    const auto read = [lookup = m_lookup, finding = *current](Progress&) {
        const SourcePtr file = lookup(finding);
        CodeText code = CodeText::of(finding.path, file->problem() != nullptr ? file->problem()->message()
                                                                              : std::string(file->text()));
        if (finding.line > 0 && finding.line <= static_cast<int>(code.lines.size()))
            code.lines[finding.line - 1].shade = CodeText::Shade::Error;
        return code;
    };
    m_job.start(read, [this, line = current->line](CodeText code) {
        m_code->setCode(std::move(code));
        if (line > 0)
            m_code->goToLine(line);
    });
}

} // namespace kshelf::ui
