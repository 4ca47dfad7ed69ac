#include "ui/workspace/operator_pane.h"

#include "core/base/paths.h"
#include "core/deliver/workspace/wrapper_rewrite.h"
#include "ui/inspect/kernel_tabs.h"
#include "ui/widgets/code_view.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/replace_dialog.h"
#include "ui/widgets/say.h"
#include "ui/widgets/settings.h"
#include "ui/workspace/operator_code.h"
#include "ui/workspace/standing.h"
#include "ui/workspace/tests_pane.h"

namespace kshelf::ui {

OperatorPane::OperatorPane(Settings& settings, TestRunner& runner)
    : m_settings(settings), m_runner(runner), m_title(new TextBlock({}, Face::Title)), m_badge(new Badge),
      m_regenerating(button(say("Regenerate Wrapper…"), "regenerateWrapper")),
      m_testing(button(say("Run Tests"), "runTests", "primary")), m_code(new OperatorCode),
      m_tests(new TestsPane(settings)), m_diff(new CodeView("workspaceDiff", say("Changes"))) {
    m_badge->setObjectName("operatorBadge");
    KernelTabs* tabs = m_code->tabs();
    tabs->addTab(m_tests, say("Tests"));
    tabs->setTabToolTip(tabs->addTab(m_diff, say("Changes")), plainToolTip(say("Difference from today's source")));
    QHBoxLayout* heading = row({column({stretch, m_title, stretch})}, 8, {20, 10, 14, 8});
    heading->addWidget(m_badge, 0, Qt::AlignVCenter);
    heading->addStretch(1);
    heading->addWidget(m_regenerating);
    heading->addWidget(m_testing);
    QVBoxLayout* whole = column({heading});
    whole->addWidget(m_code, 1);
    setLayout(column({panel("page", whole)}));

    connect(m_regenerating, &QPushButton::clicked, this, &OperatorPane::regenerateWrapper);
    connect(m_testing, &QPushButton::clicked, this, &OperatorPane::runTests);
    connect(m_tests, &TestsPane::runRequested, this, &OperatorPane::runTests);
    connect(m_tests, &TestsPane::cancelRequested, &runner, &TestRunner::cancel);
    connect(m_tests, &TestsPane::placeRequested, m_code, &OperatorCode::showPlace);
    connect(&runner, &TestRunner::changed, this, &OperatorPane::presentTests);
    connect(tabs, &KernelTabs::announced, this, &OperatorPane::announced);
}

void OperatorPane::present(const OperatorStatus& op, const std::string& folder) {
    const bool isSame = op.name == m_operator.name;
    m_operator = op;
    m_folder = folder;
    m_title->setText(qs(op.title()));
    m_regenerating->setEnabled(!wrapperPath().empty());
    m_code->present(op, folder);
    std::string diffs;
    for (const ExportStatus& each : op.exports)
        diffs += each.diff;
    m_diff->setCode(CodeText::diff(diffs), isSame);
    // Qt moves to a neighbour whenever a tab's visibility is set.
    KernelTabs* tabs = m_code->tabs();
    if (const int tab = tabs->indexOf(m_diff); tabs->isTabVisible(tab) == diffs.empty())
        tabs->setTabVisible(tab, !diffs.empty());
    presentTests();
}

void OperatorPane::presentTests() {
    const TestRun* run = m_runner.runOf(m_operator);
    m_badge->setMark(operatorMark(m_operator, run));
    m_testing->setEnabled(!m_runner.isRunning() && !m_operator.testFiles().empty());
    m_tests->present(m_operator, run);
}

void OperatorPane::runTests() {
    m_code->tabs()->setCurrentWidget(m_tests);
    if (m_runner.isRunning() && m_runner.runOf(m_operator) == nullptr)
        emit announced(say("Another operator's tests are still running."));
    if (!m_operator.testFiles().empty())
        m_runner.start(m_operator, m_folder, m_settings.text(Settings::python));
}

std::string OperatorPane::wrapperPath() const {
    std::string path;
    for (const AuditedFile& file : m_operator.files) {
        if (!file.wrappers.empty() && (path.empty() || file.source->path() == m_code->kernelPath()))
            path = file.source->path();
    }
    return path;
}

void OperatorPane::regenerateWrapper() {
    const std::string path = wrapperPath();
    if (path.empty())
        return emit failed(say("This operator has no PyPTO-Pro wrapper to regenerate."));
    const auto write = [this](const WrapperRewrite& plan) {
        m_writing.start([plan](Progress&) { return applyWrite(plan.write, Overwrite::Confirmed); },
                        [this, wrapper = plan.wrapper](const Result<void>& written) {
                            if (written)
                                emit announced(say("Regenerated {}.", wrapper));
                            else
                                emit failed(qs(written.error().message()));
                        });
    };
    m_planning.start([diskPath = joinPath(m_folder, path)](Progress&) { return planWrapperRewrite(diskPath); },
                     [this, path, write](const Result<WrapperRewrite>& plan) {
                         if (!plan)
                             emit failed(qs(plan.error().message()));
                         else if (plan->write.changesNothing())
                             emit announced(say("{} is already what its kernel gives.", plan->wrapper));
                         else
                             confirmReplacement(this, path, plan->write.diff, [write, plan = *plan] { write(plan); });
                     });
}

} // namespace kshelf::ui
