#include "ui/route/route_view.h"

#include "core/base/paths.h"
#include "core/deliver/project_files.h"
#include "ui/route/candidates_pane.h"
#include "ui/route/request_form.h"
#include "ui/route/routing_pane.h"
#include "ui/route/topology_guide.h"
#include "ui/widgets/empty_state.h"
#include "ui/widgets/folder_field.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/replace_dialog.h"
#include "ui/widgets/say.h"
#include "ui/widgets/settings.h"
#include "ui/widgets/shape_field.h"
#include "ui/widgets/text_block.h"

#include <QBoxLayout>
#include <QFileDialog>
#include <QLineEdit>
#include <QPushButton>
#include <QStackedWidget>

#include <nlohmann/json.hpp>

namespace kshelf::ui {

RouteView::RouteView(Settings& settings)
    : View("routeView", say("Route"), "route"), m_settings(settings), m_form(new RequestForm),
      m_routing(new RoutingPane), m_samples(new CandidatesPane), m_shape(new ShapeField("routeShape")),
      m_guide(new TopologyGuide), m_empty(new EmptyState("route", "noRoute")), m_results(new QStackedWidget),
      m_workspace(new FolderField("routeWorkspace", say("The project that holds custom/"))),
      m_op(textField("routeOp", say("Operator"), say("such as {}", "rms_norm"))),
      m_class(textField("routeClass", say("Class"), say("optional"))), m_outcome(new TextBlock({}, Face::Small)),
      m_write(button(say("Write the selection"), "writeSelection", "primary")) {
    m_shape->setPlaceholderText(say("of the first input, such as {}", "1000x512"));
    QWidget* kernels = panel("page", column({column({field(say("Shape"), m_shape)}, 0, {16, 16, 16, 0}), m_samples}));
    m_results->addWidget(panel("page", column({m_guide})));
    m_results->addWidget(panel("page", column({m_empty})));
    m_results->addWidget(splitter({panel("page", column({m_routing})), kernels}, {440, 440}, 1));
    // The form has the window's whole height, so that all of it is in view on a small screen.
    QVBoxLayout* answer = column({m_results, footer()});
    answer->setStretch(0, 1);
    setLayout(column({splitter({panel("side", column({m_form})), panel("", answer)}, {316, 880}, 1)}));
    setFocusProxy(m_form);
    addCommand(Menu::File, "loadSelection", say("Load a Sele&ction…"), {}, [this] { chooseSelectionFile(); });

    connect(m_form, &RequestForm::changed, this, &RouteView::reroute);
    connect(m_shape, &QLineEdit::textChanged, this, &RouteView::presentKernels);
    connect(&m_fits, &FitFinder::progressed, this, &RouteView::presentKernels);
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
                if (const Sample* sample = m_answer ? m_answer->catalogue->find(path) : nullptr)
                    emit exportRequested(*sample, kernel,
                                         m_op->text().trimmed().isEmpty() ? "my_op" : m_op->text().trimmed(), {},
                                         m_shape->shape());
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
    fields->addLayout(field(say("Workspace"), m_workspace), 4);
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
    m_guide->present(m_catalogue->snapshot->map());
    reroute();
}

void RouteView::setPlatform(const std::shared_ptr<const ir::Target>& platform) {
    m_fits.setPlatform(platform);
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
    if (!m_catalogue)
        return;
    const Request& request = m_form->request();
    const auto checked = checkRequest(m_catalogue->snapshot->map(), request);
    m_write->setEnabled(false);
    if (!checked || !m_catalogue->analysed) {
        const bool unasked =
            !checked && request.topologies.empty() && !request.noTopology && checked.error().path.empty();
        m_routingJob.cancel();
        m_answer.reset();
        m_fits.find({}, {});
        if (checked)
            m_empty->explain(say("Reading…"), say("States and topologies are still being worked out."));
        else
            m_empty->explain(say("This cannot be routed"), qs(checked.error().message()));
        m_results->setCurrentIndex(unasked ? 0 : 1);
        setSummary({});
        return replan();
    }
    m_routingJob.start(
        [catalogue = m_catalogue, request](Progress&) {
            return Answer{catalogue, routeOf(*catalogue->snapshot, request), kernelsFor(*catalogue, request)};
        },
        [this](Answer answer) {
            m_answer = std::move(answer);
            m_routing->present(m_answer->routing);
            presentKernels();
            m_results->setCurrentIndex(2);
            replan();
        });
}

void RouteView::presentKernels() {
    if (!m_answer)
        return;
    const Extents shape = m_shape->shape();
    const auto subjects = fitSubjectsOf(m_answer->kernels);
    m_fits.find(subjects, shape);
    m_samples->present(ranked(m_answer->kernels, m_fits.known(shape)), shape);
    const QString counts = say("Constraints: {}    Patterns: {}    Kernels: {}", m_answer->routing.constraints.size(),
                               m_answer->routing.patterns.size(), m_answer->kernels.size());
    const QString fits = shape.empty() ? m_shape->fault() : qs(summariseFits(subjects, m_fits.known(shape), shape));
    setSummary(fits.isEmpty() ? counts : counts + "    " + fits);
}

QString RouteView::shapeText() const {
    return m_shape->text();
}

void RouteView::replan() {
    m_write->setEnabled(false);
    m_planning.cancel();
    const Selection chosen = selection();
    if (!m_catalogue || !m_answer || chosen.op.empty() || m_workspace->folder().isEmpty()) {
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
    return {{"draft", qs(formatJson(draftOf(selection())))}, {"shape", m_shape->text()}};
}

void RouteView::restore(const QVariantMap& state) {
    m_shape->setText(state["shape"].toString());
    if (const auto draft = parseJson(state["draft"].toString().toStdString(), {}))
        adopt(selectionIn(*draft));
}

} // namespace kshelf::ui
