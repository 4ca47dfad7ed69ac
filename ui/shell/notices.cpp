#include "ui/shell/notices.h"

#include "core/kb/locate.h"
#include "core/select/catalogue.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"
#include "ui/widgets/sheet.h"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>

namespace kshelf::ui {
namespace {

QString describe(const Finding& finding) {
    return qs(placeOf(finding.path, finding.line) + ": " + finding.message);
}

} // namespace

Notices::Notices()
    : m_problemText(new TextBlock({}, Face::Small)), m_failureText(new TextBlock({}, Face::Small)),
      m_goneText(new TextBlock({}, Face::Small)), m_details(button(say("Show all"), "showProblems", "link")),
      m_problemList(new Sheet({24, 4, 0, 4})) {
    QPushButton* open = button(say("Open the real one…"), "openReal", "link");
    QPushButton* elsewhere = button(say("Open another…"), "openElsewhere", "link");
    QPushButton* dismiss = button(say("Dismiss"), "dismissFailure", "link");
    m_demo = banner("demoBanner", Tone::Accent, "info",
                    new TextBlock(qs(demoNotice() + ' ' + realKnowledgeBaseHint()), Face::Small), open);
    m_plain = banner("plainFolderBanner", Tone::Accent, "info", new TextBlock(qs(plainFolderNotice()), Face::Small),
                     elsewhere);
    m_problems = banner("problemBanner", Tone::Warning, "stale", m_problemText, m_details, m_problemList);
    m_failure = banner("failureBanner", Tone::Bad, "stale", m_failureText, dismiss);
    QPushButton* another = button(say("Open another…"), "openAnother", "link");
    m_gone = banner("goneBanner", Tone::Bad, "stale", m_goneText, another);
    connect(another, &QPushButton::clicked, this, &Notices::openRequested);
    m_details->setCheckable(true);
    m_problemList->setAccessibleName(say("Problems"));
    m_problemList->setFixedHeight(150);
    m_problemList->hide();
    setLayout(column({m_failure, m_gone, m_demo, m_plain, m_problems}));

    connect(open, &QPushButton::clicked, this, &Notices::openRequested);
    connect(elsewhere, &QPushButton::clicked, this, &Notices::openRequested);
    connect(dismiss, &QPushButton::clicked, m_failure, &QWidget::hide);
    connect(m_details, &QPushButton::toggled, this, [this](bool shown) {
        m_problemList->setVisible(shown);
        m_details->setText(shown ? say("Hide") : say("Show all"));
    });
}

void Notices::present(const Catalogue& catalogue) {
    constexpr std::size_t mostListed = 200;
    const Findings& findings = catalogue.findings;
    m_demo->setVisible(
        std::ranges::any_of(catalogue.shelves, [](const OpenShelf& shelf) { return shelf.snapshot->isDemo(); }));
    m_plain->setVisible(!catalogue.snapshot->isKnowledgeBase() && !catalogue.hasSeveralShelves());
    m_problems->setVisible(!findings.empty());
    m_details->setVisible(findings.size() > 1);
    if (findings.size() <= 1)
        m_details->setChecked(false);
    if (findings.empty())
        return;
    m_problemText->setText(findings.size() == 1 ? describe(findings.front())
                           : catalogue.hasSeveralShelves() || !catalogue.snapshot->isKnowledgeBase()
                               ? say("{} files or rows could not be read; the rest works. The first: {}",
                                     findings.size(), describe(findings.front()))
                               : say("{} problems in reading this knowledge base; the rest of it works. The first: {}",
                                     findings.size(), describe(findings.front())));
    QStringList lines;
    for (std::size_t i = 0; i < findings.size() && i < mostListed; ++i)
        lines << describe(findings[i]);
    m_problemList->rebuild([&] { m_problemList->section({})->addWidget(new TextBlock(lines.join('\n'), Face::Small)); },
                           true);
}

void Notices::showGone(const Strings& shelves, bool amongShelves) {
    const QString words = say(
        "The folder is gone. What you see is its last reading, which may no longer hold. It is read again as soon as it is back.");
    m_goneText->setText(amongShelves ? qs(boost::join(shelves, ", ")) + ": " + words : words);
    m_gone->setVisible(!shelves.empty());
}

void Notices::showFailure(const QString& message) {
    m_failureText->setText(message);
    m_failure->setVisible(!message.isEmpty());
}

} // namespace kshelf::ui
