#include "ui/inspect/run/run_pane.h"

#include "ui/inspect/run/run_form.h"
#include "ui/inspect/run/run_report.h"
#include "ui/widgets/empty_state.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"

#include <QProgressBar>
#include <QScrollArea>
#include <QScrollBar>
#include <QTimer>

namespace kshelf::ui {
namespace {

Mark verdictMark(const RunResult& result) {
    const run::Verdict verdict = result.session.report.verdict();
    if (verdict == run::Verdict::Clean && !result.session.brokenConditions.empty())
        return {say("Dry run: clean, but past a limit"), Tone::Warning, "warning"};
    if (verdict == run::Verdict::Clean)
        return {say("Dry run: clean"), Tone::Good, "check"};
    return verdict == run::Verdict::Faulty ? Mark{say("Dry run: faulty"), Tone::Bad, "error"}
                                           : Mark{say("Dry run: unknown"), Tone::Warning, "unproven"};
}

/// The same after an edit that moves the kernel, and different for two kernels of one name. Empty for no kernel.
std::string identityOf(const Trial& trial) {
    if (trial.kernel == nullptr)
        return {};
    const auto earlier = std::ranges::count_if(trial.source->code()->definitions, [&](const Kernel& other) {
        return other.name == trial.kernel->name && other.line < trial.kernel->line;
    });
    return trial.source->path() + "::" + trial.kernel->name + '#' + std::to_string(earlier);
}

Mark notRunMark() {
    return {say("No dry run"), Tone::Neutral, "skip"};
}

QString summaryOf(const run::Session& session, const ir::Overrides& overrides) {
    QStringList facts;
    if (!session.tensors.empty())
        facts << qs(run::shapeText(session.tensors.front().shape));
    facts << (session.cores == 1 ? say("1 core") : say("{} cores", session.cores));
    for (const auto& [name, value] : overrides)
        facts << qs(fmt::format("`{}` = {}", name, value));
    Strings rules;
    for (const Finding& finding : session.report.findings) {
        if (!contains(rules, finding.rule))
            facts << qs('`' + rules.emplace_back(finding.rule) + '`');
    }
    if (rules.empty())
        facts << (std::ranges::any_of(session.tensors, [](const auto& each) { return each.comparison.has_value(); })
                      ? say("values as expected")
                      : say("values not compared"));
    return facts.join("  ·  ");
}

} // namespace

RunPane::RunPane()
    : m_verdict(new Badge), m_status(new TextBlock({}, Face::Small, Ink::Muted)), m_progress(new QProgressBar),
      m_start(button(say("Run"), "startRun", "primary")), m_cancel(button(say("Cancel"), "cancelRun")),
      m_form(new RunForm),
      m_notice(
          new TextBlock(say("A dry run is a model on the CPU: no NPU runs, and it validates nothing. It finds "
                            "accesses out of bounds, races, deadlocks, and output that is unwritten or undefined."),
                        Face::Small, Ink::Muted)),
      m_body(column({m_form, m_notice, stretch}, 12, {20, 12, 20, 20})), m_scroll(new QScrollArea),
      m_empty(new EmptyState("play", "noRun")), m_ticker(new QTimer(this)), m_pause(new QTimer(this)) {
    setObjectName("runPane");
    m_verdict->setObjectName("runVerdict");
    m_status->setObjectName("runStatus");
    m_start->setIcon(iconOnAccent("play"));
    m_progress->setObjectName("runProgress");
    m_progress->setAccessibleName(say("Progress of the dry run"));
    m_progress->setTextVisible(false);
    m_progress->setFixedWidth(80);
    m_scroll->setObjectName("runSheet");
    m_scroll->setAccessibleName(say("Dry run"));
    m_scroll->setWidgetResizable(true);
    m_scroll->setFrameShape(QFrame::NoFrame);
    m_scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_scroll->setWidget(panel("page", m_body));
    QHBoxLayout* bar =
        row({m_verdict, column({stretch, m_status, stretch}), m_progress, m_start, m_cancel}, 10, {20, 6, 20, 6});
    bar->setStretch(1, 1);
    QVBoxLayout* whole = column({panel("bar", bar)});
    whole->addWidget(m_scroll, 1);
    addWidget(panel("page", whole));
    addWidget(m_empty);
    m_ticker->setInterval(100);
    m_pause->setInterval(600);
    m_pause->setSingleShot(true);
    present(Trial(), {});

    connect(m_start, &QPushButton::clicked, this, &RunPane::requestRun);
    connect(m_form, &RunForm::submitted, this, &RunPane::requestRun);
    connect(m_form, &RunForm::edited, this, &RunPane::onEdited);
    connect(m_ticker, &QTimer::timeout, this, &RunPane::presentProgress);
    connect(m_pause, &QTimer::timeout, this, &RunPane::restart);
    connect(m_cancel, &QPushButton::clicked, this, [this] {
        m_wasRun = false;
        stop();
        setStatus(notRunMark(), say("The dry run was cancelled."));
    });
}

void RunPane::present(Trial trial, const QString& whyNone) {
    const std::string identity = identityOf(trial);
    const bool isUnchanged = !identity.empty() && identity == identityOf(m_trial) &&
                             trial.source->text() == m_trial.source->text() && trial.overrides == m_trial.overrides;
    m_trial = std::move(trial);
    setCurrentIndex(identity.empty() ? 1 : 0);
    m_empty->explain(say("There is no dry run"), whyNone);
    if (isUnchanged)
        return;
    // The values outlast a reading without the kernel, as after a save with a syntax error.
    if (!identity.empty() && std::exchange(m_identity, identity) != identity) {
        m_wasRun = false;
        m_givenShape = m_firstShape;
        m_form->clear();
    }
    restart();
    if (identity.empty())
        setStatus(notRunMark(), whyNone);
}

void RunPane::setPlatform(std::shared_ptr<const ir::Target> platform) {
    if (std::exchange(m_platform, std::move(platform)) != m_platform)
        restart();
}

void RunPane::setFirstShape(const std::vector<long long>& shape) {
    if (std::exchange(m_firstShape, shape) == shape)
        return;
    m_givenShape = shape;
    m_form->forget(run::FieldKind::Extents);
    m_wasRun = false;
    restart();
}

/// What was shown is of another kernel or another request.
void RunPane::restart() {
    stop();
    setStatus(notRunMark(), say("Check the shapes, and press Run."));
    m_wantsRun = m_wasRun = m_wasRun || m_isAutomatic;
    m_followsUser = false;
    refill();
}

void RunPane::requestRun() {
    stop();
    m_wantsRun = m_wasRun = m_followsUser = true;
    refill();
}

/// The old report stays, to be looked at while the next request is typed, but its verdict goes.
void RunPane::onEdited() {
    const bool wasRunning = m_running.isRunning() || m_wantsRun;
    if (wasRunning)
        stop();
    if (wasRunning || m_report != nullptr)
        setStatus({say("Out of date"), Tone::Neutral, "stale"}, say("The values have changed since the dry run."));
    if (m_isAutomatic)
        m_pause->start();
    refill();
}

void RunPane::showEvent(QShowEvent*) {
    if (m_isFormStale)
        refill();
}

void RunPane::refill() {
    m_filling.cancel();
    m_isFormStale = !isVisible() && !m_wantsRun;
    if (m_trial.kernel == nullptr || m_isFormStale)
        return;
    if (m_wantsRun)
        setStatus({say("Running"), Tone::Accent, "play"}, {});
    m_filling.start(
        [trial = m_trial, entries = m_form->entries(), shape = m_firstShape](Progress&) {
            return run::fillForm(*trial.source->code(), *trial.kernel, trial.overrides, entries, shape);
        },
        [this](const Result<run::Form>& form) {
            if (!form)
                return finish(Failure(form.error()));
            m_givenShape = form->firstShape;
            // A half-typed value is no fault yet. One that was shown stays until it is mended.
            m_form->present(*form, m_wantsRun || m_form->firstFaulty() != nullptr);
            if (!std::exchange(m_wantsRun, false))
                return;
            if (!form->hasFaults())
                return start(form->request);
            const auto faulty =
                std::ranges::find_if(form->fields, [](const auto& each) { return !each.fault.empty(); });
            setStatus(notRunMark(), qs(faulty->fault));
            if (m_followsUser) {
                m_form->firstFaulty()->setFocus();
                m_scroll->ensureWidgetVisible(m_form->firstFaulty());
            }
        });
    m_filling.awaitBriefly();
}

void RunPane::start(const run::Request& request) {
    m_running.start(
        [trial = m_trial, asked = request, platform = m_platform](Progress& progress) {
            run::Request traced = asked;
            traced.target = platform.get();
            traced.showsTrace = true;
            return trial.dryRun(std::move(traced), &progress).map([](run::Session&& session) {
                return std::make_shared<const RunResult>(std::move(session));
            });
        },
        [this](const Result<RunResultPtr>& result) { finish(result); });
    m_ticker->start();
}

void RunPane::presentProgress() {
    const Progress* progress = m_running.progress();
    if (progress == nullptr)
        return;
    const int done = progress->done;
    const int total = progress->total;
    // Cores that wait for each other all end together, so until one has, there is no share to show.
    m_progress->setMaximum(done > 0 ? total : 0);
    m_progress->setValue(done);
    m_progress->show();
    const bool hadFocus = m_start->hasFocus();
    m_cancel->show();
    if (hadFocus)
        m_cancel->setFocus();
    m_start->hide();
    setStatus({say("Running"), Tone::Accent, "play"},
              total == 0 ? say("Filling the tensors…") : say("{} of {} cores done", done, total));
}

void RunPane::stop() {
    m_running.cancel();
    m_ticker->stop();
    m_pause->stop();
    m_wantsRun = false;
    const bool hadFocus = m_cancel->hasFocus();
    m_start->show();
    if (hadFocus)
        m_start->setFocus();
    m_cancel->hide();
    m_progress->hide();
    if (m_report != nullptr) {
        m_report->hide();
        m_report->setObjectName({});
        std::exchange(m_report, nullptr)->deleteLater();
    }
}

void RunPane::finish(const Result<RunResultPtr>& result) {
    stop();
    if (!result)
        return setStatus(notRunMark(), qs(result.error().cause));
    setStatus(verdictMark(**result), summaryOf((*result)->session, m_trial.overrides));
    m_report = new RunReport(*result);
    m_body->insertWidget(1, m_report);
    connect(m_report, &RunReport::lineRequested, this, &RunPane::lineRequested);
    connect(m_report, &RunReport::revealRequested, this,
            [this](QWidget* part) { m_scroll->ensureWidgetVisible(part); });
    // A long form would hide the whole report.
    if (m_followsUser && m_form->height() > m_scroll->height() / 2)
        QTimer::singleShot(0, m_report,
                           [this] { m_scroll->verticalScrollBar()->setValue(m_form->geometry().bottom()); });
}

void RunPane::setStatus(const Mark& mark, const QString& text) {
    m_verdict->setMark(mark);
    m_status->setText(text);
    emit statusChanged(mark, text);
}

} // namespace kshelf::ui
