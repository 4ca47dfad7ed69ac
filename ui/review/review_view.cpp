#include "ui/review/review_view.h"

#include "core/base/paths.h"
#include "core/review/check.h"
#include "core/review/report.h"
#include "core/select/selection.h"
#include "ui/review/changes_pane.h"
#include "ui/review/matrix_grid.h"
#include "ui/review/patterns_pane.h"
#include "ui/review/stamps_pane.h"
#include "ui/widgets/empty_state.h"
#include "ui/widgets/finding_browser.h"
#include "ui/widgets/findings_list.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/prose_text.h"
#include "ui/widgets/saving.h"
#include "ui/widgets/say.h"

#include <QAction>
#include <QGridLayout>
#include <QPushButton>
#include <QStackedWidget>
#include <QTabWidget>

namespace kshelf::ui {
namespace {

QString counted(const QString& title, std::size_t count) {
    return count > 0 ? say("{} ({})", title, count) : title;
}

} // namespace

ReviewView::ReviewView()
    : View("reviewView", say("Review"), "review"), m_pages(new QStackedWidget), m_tabs(new QTabWidget),
      m_overview(new Sheet), m_findings(new FindingBrowser("reviewFindings")), m_stamps(new StampsPane),
      m_patterns(new PatternsPane), m_rules(new Sheet), m_changes(new ChangesPane),
      m_reporting(addCommand(Menu::File, "report", say("Save Evidence Re&port…"), QKeySequence("Ctrl+Shift+R"),
                             [this] { chooseReportFile(); })),
      m_stamping(addCommand(Menu::File, "stamp", say("Sta&mp Re-validated Files…"), {},
                            [this] { m_stamps->offerStamping(); })) {
    m_tabs->setObjectName("reviewTabs");
    m_overview->setObjectName("reviewOverview");
    m_overview->setAccessibleName(say("Overview"));
    m_rules->setObjectName("reviewRules");
    m_rules->setAccessibleName(say("Rules"));
    m_tabs->addTab(m_overview, say("Overview"));
    m_tabs->addTab(m_findings, say("Findings"));
    m_tabs->addTab(m_stamps, say("Stamps"));
    m_tabs->addTab(m_patterns, say("Patterns"));
    m_tabs->addTab(m_rules, say("Rules"));
    m_tabs->addTab(m_changes, say("Changes"));
    QPushButton* reporting = button(say("Save a report…"), "reportButton", "link");
    m_tabs->setCornerWidget(panel("", row({reporting}, 0, {0, 4, 14, 5})));
    auto* checking = new EmptyState("review", "checking");
    checking->explain(say("Checking…"), {});
    m_pages->addWidget(checking);
    m_pages->addWidget(m_tabs);
    setLayout(column({panel("page", column({m_pages}, 0, {0, 4, 0, 0}))}));
    setFocusProxy(m_tabs);
    presentChecking();

    connect(reporting, &QPushButton::clicked, m_reporting, &QAction::trigger);
    connect(m_patterns, &PatternsPane::placeRequested, this, &View::placeRequested);
    connect(m_stamps, &StampsPane::stamped, this, &View::announced);
    connect(m_findings, &FindingBrowser::opened, this,
            [this](const Finding& finding) { open(finding.path, finding.line); });
    connect(m_changes, &ChangesPane::opened, this, &ReviewView::open);
    connect(m_findings, &FindingBrowser::editRequested, this, [this](const Finding& finding) {
        emit editRequested(qs(joinPath(m_review.catalogue->snapshot->folder(), finding.path)), finding.line);
    });
}

void ReviewView::present(CataloguePtr catalogue) {
    if (m_latest && catalogue && m_latest->snapshot->folder() != catalogue->snapshot->folder()) {
        m_changes->setBase({});
        presentChecking();
    }
    m_latest = std::move(catalogue);
    if (!m_latest || !m_latest->analysed)
        return;
    m_checking.start(
        [catalogue = m_latest, platform = m_platform](Progress& progress) {
            return Review{catalogue, checkKnowledgeBase(*catalogue->snapshot, {.platform = platform}, &progress),
                          evidenceMatrix(*catalogue)};
        },
        [this](Review review) { presentReview(std::move(review)); });
}

/// Until the first check of a shelf has ended, the tabs hold nothing, or what was found on another shelf.
void ReviewView::presentChecking() {
    m_checking.cancel();
    m_reporting->setEnabled(false);
    m_stamping->setEnabled(false);
    m_pages->setCurrentIndex(0);
    setSummary({});
    emit countChanged(0, Tone::Neutral);
}

void ReviewView::setPlatform(const std::shared_ptr<const ir::Target>& platform) {
    m_platform = platform;
    present(m_latest);
}

void ReviewView::presentReview(Review review) {
    m_review = std::move(review);
    const SnapshotPtr& snapshot = m_review.catalogue->snapshot;
    const Outcomes outcomes = m_review.outcomes.value_or(Outcomes());
    const Findings findings = findingsOf(outcomes);
    const QString summary = qs(m_review.outcomes ? summarise(outcomes) : m_review.outcomes.error().message());
    m_findings->emptyState()->explain(m_review.outcomes ? say("The rules that ran found nothing.")
                                                        : say("Nothing was checked"),
                                      summary, say("See each rule"), [this] { m_tabs->setCurrentWidget(m_rules); });
    m_findings->present(findings, [snapshot](const Finding& finding) { return sourceOf(*snapshot, finding); });
    m_stamps->present(snapshot);
    m_patterns->present(*snapshot);
    m_changes->present(m_review.catalogue, outcomes, {.platform = m_platform});
    m_pages->setCurrentWidget(m_tabs);
    presentOverview();
    presentRules(outcomes);
    m_tabs->setTabText(m_tabs->indexOf(m_findings), counted(say("Findings"), findings.size()));
    m_tabs->setTabText(m_tabs->indexOf(m_stamps), counted(say("Stamps"), m_stamps->fileCount()));
    m_reporting->setEnabled(m_review.outcomes.has_value());
    m_stamping->setEnabled(m_stamps->fileCount() > 0);
    setSummary(summary);
    const std::size_t errors = countOf(findings, Severity::Error);
    emit countChanged(static_cast<int>(errors + countOf(findings, Severity::Warning)),
                      errors > 0 ? Tone::Bad : Tone::Warning);
}

QLayout* ReviewView::tallies() {
    QHBoxLayout* line = row({}, 10);
    const auto add = [&](std::size_t count, const Mark& mark, const char* name, const std::function<void()>& show) {
        QPushButton* link = button(mark.word, name, "link");
        connect(link, &QPushButton::clicked, this, show);
        const Tone tone = count > 0 ? mark.tone : Tone::Neutral;
        line->addWidget(card(tone, row({iconView(mark.icon, tone, 18),
                                        new TextBlock(QString::number(count), Face::Title), link, stretch},
                                       6)),
                        1);
    };
    for (const State state : {State::Validated, State::Stale, State::Unproven, State::Study}) {
        // The count is that of the list which the click leads to.
        const std::string query = std::string("state:") + stateName(state);
        add(select(*m_review.catalogue, Query(query)).size(), markOf(state), stateName(state),
            [this, query] { emit queryRequested(qs(query)); });
    }
    const Findings findings = findingsOf(m_review.outcomes.value_or(Outcomes()));
    const auto showFindings = [this] { m_tabs->setCurrentWidget(m_findings); };
    add(countOf(findings, Severity::Error), {say("Errors"), Tone::Bad, "error"}, "errors", showFindings);
    add(countOf(findings, Severity::Warning), {say("Warnings"), Tone::Warning, "warning"}, "warnings", showFindings);
    return line;
}

void ReviewView::presentOverview() {
    m_overview->rebuild(
        [&] {
            if (!m_review.outcomes)
                return m_overview->section({})->addLayout(
                    remark("info", Tone::Accent, qs(m_review.outcomes.error().message())));
            m_overview->section({})->addLayout(tallies());
            QVBoxLayout* matrix = m_overview->section(say("Evidence by topology and dtype"));
            if (m_review.matrix.rows.empty())
                return matrix->addWidget(
                    new TextBlock(say("The map declares no topology, so there is no matrix."), Face::Body, Ink::Muted));
            auto* grid = new MatrixGrid(m_review.matrix);
            connect(grid, &MatrixGrid::queryRequested, this, &View::queryRequested);
            matrix->addWidget(grid);
            m_overview->section({})->addLayout(MatrixGrid::legend());
        },
        true);
}

void ReviewView::presentRules(const Outcomes& outcomes) {
    m_rules->rebuild(
        [&] {
            auto* grid = new QGridLayout;
            grid->setHorizontalSpacing(18);
            grid->setVerticalSpacing(10);
            grid->setColumnStretch(2, 3);
            grid->setColumnStretch(3, 2);
            int line = 1;
            for (const QString& title : {say("Result"), say("Rule"), say("Looks for"), say("Examined")})
                grid->addWidget(caption(title), 0, grid->count());
            for (const Verdict verdict : {Verdict::Fail, Verdict::Skip, Verdict::Ok}) {
                for (const Outcome& outcome : outcomes) {
                    if (outcome.verdict() != verdict)
                        continue;
                    auto* name = new TextBlock(qs(outcome.rule.name), Face::Code);
                    name->setMinimumWidth(name->sizeHint().width());
                    auto* summary = new TextBlock(qs(outcome.rule.summary));
                    summary->setToolTip(proseToolTip(qs(outcome.rule.reason)));
                    grid->addWidget(new Badge(markOf(verdict)), line, 0, Qt::AlignTop);
                    grid->addLayout(column({name}, 0, {0, 3, 0, 0}), line, 1);
                    grid->addLayout(column({summary}, 0, {0, 2, 0, 0}), line, 2);
                    grid->addLayout(
                        column({new TextBlock(qs(outcome.account()), Face::Small, Ink::Muted)}, 0, {0, 3, 0, 0}),
                        line++, 3);
                }
            }
            m_rules->section({})->addWidget(new TextBlock(
                say("A rule that examined nothing is skipped: it confirms nothing."), Face::Body, Ink::Muted));
            m_rules->section({})->addLayout(grid);
        },
        true);
}

void ReviewView::open(const std::string& path, int line) {
    if (m_review.catalogue->find(path) != nullptr)
        emit sampleRequested(path, {}, line);
    else
        emit placeRequested({.path = path, .line = line});
}

void ReviewView::chooseReportFile() {
    const auto content = [review = m_review, base = m_changes->comparedBase(), platform = m_platform](const QString&) {
        return [=] {
            const auto changes = base.empty()
                                     ? refusal({})
                                     : changesSince(base, *review.catalogue, *review.outcomes, {.platform = platform});
            return reportHtml(*review.catalogue, *review.outcomes, checkoutOf(*review.catalogue->snapshot),
                              changes ? &*changes : nullptr);
        };
    };
    saveAs(this, say("Save the evidence report"), "evidence.html", {say("HTML files (*.html)")}, content,
           [this](const QString& path) { emit announced(say("Saved {}", path)); });
}

void ReviewView::focusSearch() {
    m_tabs->setCurrentWidget(m_findings);
    m_findings->setFocus();
}

QVariantMap ReviewView::state() const {
    return {{"tab", m_tabs->currentIndex()}, {"base", m_changes->base()}};
}

void ReviewView::restore(const QVariantMap& state) {
    m_changes->setBase(state["base"].toString());
    m_tabs->setCurrentIndex(state["tab"].toInt());
}

} // namespace kshelf::ui
