#include "ui/workspace/workspace_view.h"

#include "core/base/paths.h"
#include "core/deliver/workspace/edit_notes.h"
#include "ui/inspect/kernel_tabs.h"
#include "ui/widgets/empty_state.h"
#include "ui/widgets/folder_field.h"
#include "ui/widgets/item_list.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"
#include "ui/widgets/settings.h"
#include "ui/widgets/text_block.h"
#include "ui/workspace/findings_panel.h"
#include "ui/workspace/operator_code.h"
#include "ui/workspace/operator_pane.h"
#include "ui/workspace/operator_summary.h"
#include "ui/workspace/standing.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QElapsedTimer>
#include <QStackedWidget>
#include <QThread>

namespace kshelf::ui {

namespace {

constexpr int shortestPause = 500; // ms
constexpr int savingTime = 60;     // ms
constexpr int mostOperatorRows = 4;

struct Look {
    std::string version;
    std::optional<Result<WorkspaceStatus>> status; ///< Nothing if no file has changed.
    int milliseconds = 0;                          ///< That it took to tell.
};

} // namespace

WorkspaceView::WorkspaceView(Settings& settings)
    : View("workspaceView", say("Workspace"), "folder"), m_settings(settings),
      m_folder(new FolderField("workspaceFolder", say("The project that holds custom/"))),
      m_profile(choice("auditProfile", say("Audit profile"))), m_empty(new EmptyState("folder", "noOperators")),
      m_operators(new ItemList("operators", say("Operators"))), m_runner(new TestRunner(this)),
      m_summary(new OperatorSummary), m_findings(new FindingsPanel), m_pane(new OperatorPane(settings, *m_runner)),
      m_body(new QStackedWidget) {
    m_profile->addItems({say("Strict audit"), say("Relaxed audit")});
    m_profile->setToolTip(plainToolTip(
        say("The relaxed audit also allows empty_like, workspaces and repeated launches of the one kernel.")));
    m_folder->setFolder(settings.text(Settings::workspace));
    m_body->addWidget(panel("page", column({m_empty})));
    QWidget* operators = panel("side", column({row({caption(say("Operators"))}, 0, {14, 10, 8, 2}), m_operators}));
    QVBoxLayout* side = column({panel("bar", column({operators}, 0, {0, 0, 0, 1})), panel("bar", column({m_summary}))});
    side->addWidget(m_findings, 1);
    QWidget* overview = panel("page", side);
    overview->setMinimumWidth(280);
    m_body->addWidget(splitter({overview, m_pane}, {340, 760}, 1));
    QHBoxLayout* bar = row({m_folder, m_profile}, 12, {14, 8, 14, 8});
    bar->setStretch(0, 1);
    QVBoxLayout* whole = column({panel("bar", bar), m_body});
    whole->setStretch(1, 1);
    setLayout(whole);
    setFocusProxy(m_folder);
    m_pause.setSingleShot(true);

    connect(&m_pause, &QTimer::timeout, this, [this] { look(false); });
    connect(m_profile, &QComboBox::currentIndexChanged, this, [this] { look(true); });
    connect(m_folder, &FolderField::chosen, this,
            [this](const QString& folder) { m_settings.set(Settings::workspace, folder); });
    connect(&settings, &Settings::changed, this, [this](const QString& key) {
        if (key != Settings::workspace)
            return;
        m_folder->setFolder(m_settings.text(Settings::workspace));
        m_runner->clear();
        look(true);
    });
    connect(m_operators, &ItemList::moved, this, &WorkspaceView::presentOperator);
    connect(m_runner, &TestRunner::changed, this, [this] {
        listOperators();
        if (const OperatorStatus* op = current())
            m_summary->present(*op, m_runner->runOf(*op));
    });
    connect(m_pane->code(), &OperatorCode::editRequested, this, &View::editRequested);
    connect(m_pane, &OperatorPane::announced, this, &View::announced);
    connect(m_pane, &OperatorPane::failed, this, &View::failed);
    connect(m_summary, &OperatorSummary::sampleRequested, this, &View::sampleRequested);
    connect(m_summary, &OperatorSummary::selectionRequested, this,
            [this](const std::string& path) { emit selectionRequested(qs(joinPath(m_status.folder, path))); });
    connect(m_findings, &FindingsPanel::chosen, this,
            [this](const Finding& finding) { m_pane->code()->showPlace(finding.path, finding.line); });
    connect(m_findings, &FindingsPanel::opened, this, [this](const Finding& finding) {
        emit editRequested(qs(joinPath(m_status.folder, finding.path)), finding.line);
    });
    addCommands();
}

void WorkspaceView::addCommands() {
    QTabWidget* tabs = m_pane->code()->tabs();
    for (int tab = 0; tab < tabs->count(); ++tab)
        addCommand(Menu::View, "", tabs->tabText(tab), QKeySequence("Alt+" + QString::number(tab + 1)), [tabs, tab] {
            if (tabs->isTabVisible(tab))
                tabs->setCurrentIndex(tab);
        });
    addCommand(Menu::View, "runTestsCommand", say("Run Tests"), {}, [this] {
        if (current() != nullptr)
            m_pane->runTests();
    });
    addCommand(Menu::View, "regenerateCommand", say("Regenerate Wrapper…"), {}, [this] {
        if (current() != nullptr)
            m_pane->regenerateWrapper();
    });
}

void WorkspaceView::present(CataloguePtr catalogue) {
    if (!catalogue->analysed)
        return;
    m_shelves = catalogue->shelves;
    std::ranges::stable_partition(m_shelves,
                                  [&](const OpenShelf& shelf) { return shelf.snapshot == catalogue->snapshot; });
    look(true);
}

void WorkspaceView::setPlatform(const std::shared_ptr<const ir::Target>& platform) {
    m_platform = platform;
    m_pane->code()->setPlatform(platform);
    look(true);
}

void WorkspaceView::look(bool always) {
    const std::string folder = m_settings.text(Settings::workspace).toStdString();
    m_pause.stop();
    if (folder.empty() || m_shelves.empty()) {
        m_looking.cancel();
        presentStatus(WorkspaceStatus());
        return m_empty->explain(
            say("No workspace is chosen"),
            say("Choose your project. Its exports, selections and wrappers are checked here whenever you save."),
            say("Browse…"), [this] { m_folder->browse(); });
    }
    const AuditOptions options{m_profile->currentIndex() == 0 ? Profile::Strict : Profile::Relaxed, m_platform};
    m_looking.start(
        [folder, options, shelves = m_shelves, known = always ? std::string() : m_version](Progress& progress) {
            QElapsedTimer clock;
            clock.start();
            Look found{.version = workspaceVersion(folder), .milliseconds = static_cast<int>(clock.elapsed())};
            if (found.version == known)
                return found;
            // An editor that saves by renaming leaves no file for a moment.
            if (!known.empty()) {
                QThread::msleep(savingTime);
                found.version = workspaceVersion(folder);
            }
            found.status = statusOf(folder, shelves, options, &progress);
            return found;
        },
        [this](Look found) {
            m_version = found.version;
            if (found.status)
                presentStatus(std::move(*found.status));
            // Watching a project of any size takes at most a twentieth of a core.
            m_pause.start(std::max(shortestPause, 20 * found.milliseconds));
        });
}

void WorkspaceView::presentStatus(Result<WorkspaceStatus> status) {
    m_empty->explain(status ? say("This workspace has no operator yet") : say("The workspace cannot be read"),
                     status ? say("Write a selection in the Route view, or export a kernel into this folder.")
                            : qs(status.error().message()));
    m_status = std::move(status).value_or(WorkspaceStatus());
    m_body->setCurrentIndex(m_status.operators.empty() ? 0 : 1);
    setFocusProxy(m_status.operators.empty() ? static_cast<QWidget*>(m_folder) : m_operators);
    listOperators();
    presentOperator(m_operators->currentIndex().row());
    const Findings findings = findingsOf(m_status.outcomes);
    const std::size_t errors = countOf(findings, Severity::Error);
    setSummary(m_status.operators.empty() ? QString() : qs(summarise(withoutEditNotes(m_status.outcomes))));
    emit countChanged(static_cast<int>(errors + countOf(findings, Severity::Warning)),
                      errors > 0 ? Tone::Bad : Tone::Warning);
}

const OperatorStatus* WorkspaceView::current() const {
    const auto found = std::ranges::find(m_status.operators, m_current, &OperatorStatus::name);
    return found != m_status.operators.end() ? &*found : nullptr;
}

void WorkspaceView::listOperators() {
    std::vector<ListItem> items;
    items.reserve(m_status.operators.size());
    for (const OperatorStatus& op : m_status.operators)
        items.push_back({.title = {op.title()}, .icon = "kernel", .mark = operatorMark(op, m_runner->runOf(op))});
    const int rows = std::min(static_cast<int>(items.size()), mostOperatorRows);
    const QSignalBlocker presentedOnce(m_operators);
    m_operators->setItems(std::move(items), true);
    m_operators->moveTo(current() != nullptr ? static_cast<int>(current() - m_status.operators.data()) : 0);
    m_operators->setFixedHeight(rows * m_operators->sizeHintForRow(0) + 8);
}

void WorkspaceView::presentOperator(int row) {
    if (row < 0 || row >= static_cast<int>(m_status.operators.size()))
        return;
    const OperatorStatus& op = m_status.operators[row];
    m_current = op.name;
    m_summary->present(op, m_runner->runOf(op));
    m_findings->present(op.concerns());
    m_pane->present(op, m_status.folder);
}

void WorkspaceView::focusSearch() {
    m_folder->setFocus();
}

QVariantMap WorkspaceView::state() const {
    return {{"operator", qs(m_current)}, {"profile", m_profile->currentIndex()}};
}

void WorkspaceView::restore(const QVariantMap& state) {
    m_current = state["operator"].toString().toStdString();
    m_profile->setCurrentIndex(state["profile"].toInt() == 1 ? 1 : 0);
}

} // namespace kshelf::ui
