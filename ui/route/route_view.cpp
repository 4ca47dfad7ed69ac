#include "ui/route/route_view.h"

#include "core/base/paths.h"
#include "core/deliver/project_files.h"
#include "ui/route/candidates_pane.h"
#include "ui/route/request_form.h"
#include "ui/route/routing_pane.h"
#include "ui/widgets/empty_state.h"
#include "ui/widgets/folder_field.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/replace_dialog.h"
#include "ui/widgets/say.h"
#include "ui/widgets/settings.h"
#include "ui/widgets/text_block.h"

#include <QBoxLayout>
#include <QFileDialog>
#include <QLineEdit>
#include <QPushButton>
#include <QStackedWidget>

#include <nlohmann/json.hpp>

namespace kshelf::ui {

namespace {

struct Answer {
    CataloguePtr catalogue; ///< What the other two point into.
    Routing routing;
    std::vector<RoutedSample> samples;
};

} // namespace

RouteView::RouteView(Settings& settings)
    : View("routeView", say("Route"), "route"), m_settings(settings), m_form(new RequestForm),
      m_routing(new RoutingPane), m_samples(new CandidatesPane), m_empty(new EmptyState("route", "noRoute")),
      m_results(new QStackedWidget),
      m_workspace(new FolderField("routeWorkspace", say("The project that holds custom/"))),
      m_op(textField("routeOp", say("Operator"), say("such as {}", "rms_norm"))),
      m_class(textField("routeClass", say("Class"), say("optional"))), m_outcome(new TextBlock({}, Face::Small)),
      m_write(button(say("Write the selection"), "writeSelection", "primary")) {
    m_results->addWidget(panel("page", column({m_empty})));
    m_results->addWidget(
        splitter({panel("page", column({m_routing})), panel("page", column({m_samples}))}, {500, 400}, 0));
    QVBoxLayout* whole = column({splitter({panel("side", column({m_form})), m_results}, {330, 900}, 1), footer()});
    whole->setStretch(0, 1);
    setLayout(whole);
    setFocusProxy(m_form);
    addCommand(Menu::File, "loadSelection", say("Load a Sele&ction…"), {}, [this] { chooseSelectionFile(); });

    connect(m_form, &RequestForm::changed, this, &RouteView::reroute);
    connect(m_routing, &RoutingPane::keptChanged, this, &RouteView::replan);
    connect(m_routing, &RoutingPane::placeRequested, this, &View::placeRequested);
    connect(m_routing, &RoutingPane::gateSet, this, [this](const std::string& path, bool open, bool overruled) {
        Request request = m_form->request();
        request.gates.erase(path);
        if (overruled)
            request.gates[path] = open;
        m_form->setRequest(std::move(request));
    });
    connect(m_samples, &CandidatesPane::sampleRequested, this, &View::sampleRequested);
    connect(m_samples, &CandidatesPane::scaffoldRequested, this,
            [this](const std::string& path, const std::string& kernel) {
                if (!m_workspace->folder().isEmpty())
                    m_settings.set(Settings::workspace, m_workspace->folder());
                emit exportRequested(path, kernel, m_op->text().trimmed().isEmpty() ? "my_op" : m_op->text().trimmed());
            });
    connect(&settings, &Settings::changed, this, [this](const QString& key) {
        if (key == Settings::workspace)
            m_workspace->setFolder(m_settings.text(Settings::workspace));
    });
}

QWidget* RouteView::footer() {
    m_workspace->setFolder(m_settings.text(Settings::workspace));
    m_outcome->setObjectName("routeOutcome");
    QPushButton* loading = button(say("Load…"), "loadSelectionButton");
    QHBoxLayout* fields = row({}, 12);
    fields->addLayout(field(say("Workspace"), m_workspace), 5);
    fields->addLayout(field(say("Operator"), m_op), 2);
    fields->addLayout(field(say("Class"), m_class), 1);
    fields->addWidget(loading, 0, Qt::AlignBottom);
    fields->addWidget(m_write, 0, Qt::AlignBottom);
    connect(m_workspace, &FolderField::changed, this, &RouteView::replan);
    connect(m_op, &QLineEdit::textChanged, this, &RouteView::replan);
    connect(m_class, &QLineEdit::textChanged, this, &RouteView::replan);
    connect(loading, &QPushButton::clicked, this, &RouteView::chooseSelectionFile);
    connect(m_write, &QPushButton::clicked, this, &RouteView::write);
    return panel("footer", column({fields, m_outcome}, 6, {16, 8, 16, 8}));
}

void RouteView::present(CataloguePtr catalogue) {
    m_catalogue = std::move(catalogue);
    m_form->present(m_catalogue->snapshot->map());
    reroute();
}

Selection RouteView::selection() const {
    const std::string classId = m_class->text().trimmed().toStdString();
    return {m_op->text().trimmed().toStdString(), classId.empty() ? "." : classId, m_form->request(),
            m_routing->keptPatterns()};
}

void RouteView::adopt(const Selection& chosen) {
    m_op->setText(qs(chosen.op));
    m_class->setText(chosen.classId == "." ? QString() : qs(chosen.classId));
    m_routing->setKeptPatterns(chosen.keptPatterns);
    m_form->setRequest(chosen.request);
}

void RouteView::reroute() {
    if (!m_catalogue || !m_catalogue->analysed)
        return;
    const Request& request = m_form->request();
    const auto checked = checkRequest(m_catalogue->snapshot->map(), request);
    m_write->setEnabled(false);
    if (!checked) {
        const bool unasked = request.topologies.empty() && !request.noTopology && checked.error().path.empty();
        m_routingJob.cancel();
        m_empty->explain(
            unasked ? say("What is the shape of the computation?") : say("This cannot be routed"),
            unasked
                ? say("Tick each topology that fits, and the properties that hold. The constraints to read, the patterns to consider and the nearest samples appear here.")
                : qs(checked.error().message()));
        m_results->setCurrentIndex(0);
        setSummary({});
        return replan();
    }
    m_routingJob.start(
        [catalogue = m_catalogue, request](Progress&) {
            return Answer{catalogue, routeOf(*catalogue->snapshot, request), samplesFor(*catalogue, request)};
        },
        [this](const Answer& answer) {
            m_routing->present(answer.routing);
            m_samples->present(answer.samples);
            m_results->setCurrentIndex(1);
            setSummary(say("Constraints: {}    Patterns: {}    Samples: {}", answer.routing.constraints.size(),
                           answer.routing.patterns.size(), answer.samples.size()));
            replan();
        });
}

void RouteView::replan() {
    m_write->setEnabled(false);
    m_planning.cancel();
    const Selection chosen = selection();
    if (!m_catalogue || m_results->currentIndex() == 0 || chosen.op.empty() || m_workspace->folder().isEmpty()) {
        m_outcome->setInk(Ink::Muted);
        return m_outcome->setText(
            say("With a request, a workspace and an operator's name, the selection file can be written."));
    }
    m_planning.start(
        [snapshot = m_catalogue->snapshot, chosen, fault = m_form->fault(),
         folder = m_workspace->folder().toStdString()](Progress&) {
            return fault.empty() ? planSelection(*snapshot, chosen, folder) : badInput(fault);
        },
        [this](Result<ExportWrite> plan) {
            m_plan = std::move(plan);
            presentPlan();
        });
}

void RouteView::presentPlan() {
    const bool done = m_plan && m_plan->changesNothing();
    m_outcome->setText(!m_plan            ? qs(m_plan.error().message())
                       : done             ? say("`{}` holds this selection.", m_plan->path)
                       : m_plan->existing ? say("`{}` already exists.", m_plan->path)
                                          : say("Writes `{}`", m_plan->path));
    m_outcome->setInk(!m_plan ? Ink::Bad : done ? Ink::Good : m_plan->existing ? Ink::Warning : Ink::Muted);
    m_write->setText(m_plan && m_plan->existing && !done ? say("Review the changes…") : say("Write the selection"));
    m_write->setEnabled(m_plan && !done && !m_routingJob.isRunning());
}

void RouteView::write() {
    if (m_plan->existing)
        confirmReplacement(this, m_plan->path, m_plan->diff, [this, planned = *m_plan] { apply(planned); });
    else
        apply(*m_plan);
}

void RouteView::apply(const ExportWrite& planned) {
    m_write->setEnabled(false);
    m_fileJob.start([planned](Progress&) { return applyWrite(planned, Overwrite::Confirmed); },
                    [this, path = planned.path, folder = m_workspace->folder()](const Result<void>& written) {
                        emit failed(written ? QString() : qs(written.error().message()));
                        if (written) {
                            m_settings.set(Settings::workspace, folder);
                            emit announced(say("Saved {}", path));
                        }
                        replan();
                    });
}

void RouteView::chooseSelectionFile() {
    const QString start = m_workspace->folder().isEmpty() ? QString() : m_workspace->folder() + '/' + operatorsFolder;
    const QString path =
        QFileDialog::getOpenFileName(this, say("Load a selection to revise it"), start, say("JSON files (*.json)"));
    if (!path.isEmpty())
        emit selectionRequested(path);
}

void RouteView::load(const QString& path) {
    m_fileJob.start([file = path.toStdString()](Progress&) { return readJsonObject(file, file).map(selectionIn); },
                    [this, file = path.toStdString()](const Result<Selection>& loaded) {
                        emit failed(loaded ? QString() : qs(loaded.error().message()));
                        if (!loaded)
                            return;
                        if (const auto folder = workspaceOfSelection(file, *loaded))
                            m_workspace->setFolder(qs(*folder));
                        adopt(*loaded);
                    });
}

void RouteView::focusSearch() {
    m_form->setFocus();
}

QVariantMap RouteView::state() const {
    return {{"draft", qs(formatJson(draftOf(selection())))}};
}

void RouteView::restore(const QVariantMap& state) {
    if (const auto draft = parseJson(state["draft"].toString().toStdString(), {}))
        adopt(selectionIn(*draft));
}

} // namespace kshelf::ui
