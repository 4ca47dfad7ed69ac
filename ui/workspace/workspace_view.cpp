#include "ui/workspace/workspace_view.h"

#include "ui/widgets/empty_state.h"
#include "ui/widgets/folder_field.h"
#include "ui/widgets/item_list.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"
#include "ui/widgets/settings.h"
#include "ui/widgets/text_block.h"
#include "ui/workspace/operator_pane.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QElapsedTimer>
#include <QStackedWidget>

namespace kshelf::ui {

namespace {

constexpr int shortestPause = 500; // ms

struct Look {
    std::string version;
    std::optional<Result<WorkspaceStatus>> status; ///< Nothing if no file has changed.
    int milliseconds = 0;                          ///< That it took to tell.
};

ListItem itemOf(const OperatorStatus& op) {
    ListItem item{.title = {op.title()}, .icon = "kernel"};
    const std::size_t errors = countOf(op.findings, Severity::Error);
    if (const std::size_t count = errors + countOf(op.findings, Severity::Warning); count > 0)
        item.mark =
            Mark{QString::number(count), errors > 0 ? Tone::Bad : Tone::Warning, errors > 0 ? "error" : "warning"};
    return item;
}

} // namespace

WorkspaceView::WorkspaceView(Settings& settings)
    : View("workspaceView", say("Workspace"), "folder"), m_settings(settings),
      m_folder(new FolderField("workspaceFolder", say("The project that holds custom/"))),
      m_profile(choice("auditProfile", say("Audit profile"))), m_empty(new EmptyState("folder", "noOperators")),
      m_operators(new ItemList("operators", say("Operators"))), m_pane(new OperatorPane), m_body(new QStackedWidget) {
    m_profile->addItems({say("Strict audit"), say("Relaxed audit")});
    m_profile->setToolTip(plainToolTip(
        say("The relaxed audit also allows empty_like, workspaces and repeated launches of the one kernel.")));
    m_folder->setFolder(settings.text(Settings::workspace));
    m_body->addWidget(panel("page", column({m_empty})));
    m_body->addWidget(
        splitter({panel("side", column({row({caption(say("Operators"))}, 0, {14, 14, 8, 4}), m_operators})), m_pane},
                 {200, 1000}, 1));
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
        look(true);
    });
    connect(m_operators, &ItemList::moved, this, &WorkspaceView::presentOperator);
    connect(m_pane, &OperatorPane::editRequested, this, &View::editRequested);
    connect(m_pane, &OperatorPane::sampleRequested, this, &View::sampleRequested);
    connect(m_pane, &OperatorPane::selectionRequested, this, &View::selectionRequested);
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
            if (found.version != known)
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
    std::vector<ListItem> items;
    int current = 0;
    for (const OperatorStatus& op : m_status.operators) {
        current = op.name == m_current ? static_cast<int>(items.size()) : current;
        items.push_back(itemOf(op));
    }
    m_body->setCurrentIndex(items.empty() ? 0 : 1);
    setFocusProxy(items.empty() ? static_cast<QWidget*>(m_folder) : m_operators);
    {
        const QSignalBlocker presentedOnce(m_operators);
        m_operators->setItems(std::move(items), true);
        m_operators->moveTo(current);
    }
    presentOperator(current);
    const Findings findings = findingsOf(m_status.outcomes);
    const std::size_t errors = countOf(findings, Severity::Error);
    setSummary(m_status.operators.empty() ? QString() : qs(summarise(m_status.outcomes)));
    emit countChanged(static_cast<int>(errors + countOf(findings, Severity::Warning)),
                      errors > 0 ? Tone::Bad : Tone::Warning);
}

void WorkspaceView::presentOperator(int row) {
    if (row < 0 || row >= static_cast<int>(m_status.operators.size()))
        return;
    m_current = m_status.operators[row].name;
    m_pane->present(m_status.operators[row], m_status.folder);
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
