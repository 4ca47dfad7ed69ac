#include "ui/workspace/tests_pane.h"

#include "ui/widgets/code_view.h"
#include "ui/widgets/empty_state.h"
#include "ui/widgets/findings_list.h"
#include "ui/widgets/item_list.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"
#include "ui/widgets/settings.h"
#include "ui/workspace/standing.h"

#include <QLineEdit>
#include <QProgressBar>
#include <QSplitter>
#include <QStackedWidget>

namespace kshelf::ui {
namespace {

Mark outcomeMark(TestResult::Outcome outcome, bool isRunning) {
    switch (outcome) {
    case TestResult::Outcome::Passed:
        return {say("Passed"), Tone::Good, "check"};
    case TestResult::Outcome::Failed:
        return {say("Failed"), Tone::Bad, "error"};
    case TestResult::Outcome::Skipped:
        return {say("Skipped"), Tone::Neutral, "skip"};
    case TestResult::Outcome::Pending:
        break;
    }
    return {isRunning ? say("Waiting") : say("Not run"), Tone::Neutral, "minus"};
}

} // namespace

TestsPane::TestsPane(Settings& settings)
    : m_python(textField("testPython", say("Python for tests"), "python3")),
      m_cancel(button(say("Cancel"), "cancelTests")), m_progress(new QProgressBar),
      m_summary(new TextBlock({}, Face::Strong)), m_body(new QStackedWidget),
      m_empty(new EmptyState("task", "noTests")), m_list(new ItemList("testResults", say("Tests"))),
      m_message(new TextBlock), m_showing(button(say("Show in Code"), "showTestPlace")),
      m_output(new CodeView("testOutput", say("What pytest printed"))) {
    setObjectName("testsPane");
    m_summary->setObjectName("testSummary");
    m_progress->setObjectName("testProgress");
    m_progress->setAccessibleName(say("Tests"));
    m_progress->setTextVisible(false);
    m_python->setText(settings.text(Settings::python));
    m_python->setFixedWidth(230);
    QPushButton* again = button(say("Run Again"), "rerunTests", "link");
    m_stale = banner("staleTests", Tone::Warning, "stale",
                     new TextBlock(say("A file has changed since these tests ran, so this result is stale.")), again);

    auto* python = new TextBlock("Python", Face::Body, Ink::Muted);
    python->setMinimumWidth(python->sizeHint().width());
    auto* noNpu =
        new TextBlock(say("No NPU runs. Each launch is a dry run, which validates nothing."), Face::Small, Ink::Muted);
    QHBoxLayout* heading = row({column({m_summary, noNpu}, 2), m_cancel, column({stretch, python, stretch}), m_python});
    heading->setStretch(0, 1);
    QHBoxLayout* about = row({column({stretch, m_message, stretch}), m_showing}, 12, {20, 6, 14, 6});
    about->setStretch(0, 1);
    QVBoxLayout* detail = column({panel("footer", about)});
    detail->addWidget(m_output, 1);
    QWidget* results = splitter({m_list, panel("page", detail)}, {200, 240}, 1);
    qobject_cast<QSplitter*>(results)->setOrientation(Qt::Vertical);
    m_body->addWidget(m_empty);
    m_body->addWidget(results);
    QVBoxLayout* whole = column({panel("bar", column({heading, m_progress}, 6, {20, 8, 14, 8})), m_stale});
    whole->addWidget(m_body, 1);
    setLayout(column({panel("page", whole)}));

    connect(again, &QPushButton::clicked, this, &TestsPane::runRequested);
    connect(m_cancel, &QPushButton::clicked, this, &TestsPane::cancelRequested);
    connect(m_list, &ItemList::moved, this, &TestsPane::presentRow);
    connect(m_list, &ItemList::doubleClicked, m_showing, &QPushButton::click);
    connect(m_showing, &QPushButton::clicked, this, [this] {
        if (const Row* current = currentRow(); current != nullptr && !current->path.empty())
            emit placeRequested(std::string(current->path), current->line);
    });
    connect(m_python, &QLineEdit::textEdited, this,
            [&settings](const QString& text) { settings.set(Settings::python, text.trimmed()); });
    connect(m_python, &QLineEdit::returnPressed, this, &TestsPane::runRequested);
    connect(&settings, &Settings::changed, this, [this, &settings] {
        if (m_python->text().trimmed() != settings.text(Settings::python))
            m_python->setText(settings.text(Settings::python));
    });
}

void TestsPane::present(const OperatorStatus& op, const TestRun* run) {
    const bool isRunning = run != nullptr && run->state == TestRun::State::Running;
    const bool isBroken = run != nullptr && run->state == TestRun::State::Broken;
    const int total = run != nullptr ? static_cast<int>(run->report.tests.size()) : 0;
    m_summary->setText(say("Tests: {}", testsMark(op, run).word));
    m_cancel->setVisible(isRunning);
    m_progress->setVisible(isRunning);
    m_stale->setVisible(total > 0 && !isRunning && run->isStale(op));
    m_body->setCurrentIndex(run != nullptr && (total > 0 || !isRunning) ? 1 : 0);
    if (run == nullptr) {
        if (op.testFiles().empty())
            return m_empty->explain(say("There are no tests to run"),
                                    say("Tests are run from the `test_*.py` files of a PyPTO-Pro operator. "
                                        "An export with a scaffold has one."));
        return m_empty->explain(say("The tests have not been run"),
                                say("Running them executes this operator's Python files, with torch on the CPU."),
                                say("Run Tests"), [this] { emit runRequested(); });
    }
    m_empty->explain(say("Starting Python…"), say("The tests are listed once pytest has collected them."));
    m_progress->setRange(0, total);
    m_progress->setValue(total - static_cast<int>(run->report.count(TestResult::Outcome::Pending)));
    m_log = run->log;
    m_problem = isBroken && total == 0
                    ? phrase("The tests need a Python from 3.9 with torch and pytest. Install them with "
                             "`python3 -m pip install torch pytest` (torch for the CPU is enough), or name another "
                             "Python above. This is what went wrong:")
                    : std::string();
    m_list->setVisible(total > 0);
    m_output->setLineWrapMode(total > 0 ? QPlainTextEdit::NoWrap : QPlainTextEdit::WidgetWidth);
    listTests(*run);
}

void TestsPane::listTests(const TestRun& run) {
    const int chosen = m_list->currentIndex().row() != m_suggestedRow ? m_list->currentIndex().row() : -1;
    int firstFailure = -1;
    std::vector<ListItem> items;
    m_rows.clear();
    for (const TestResult& test : run.report.tests) {
        const Mark mark = outcomeMark(test.outcome, run.state == TestRun::State::Running);
        if (firstFailure < 0 && test.outcome == TestResult::Outcome::Failed)
            firstFailure = static_cast<int>(items.size());
        items.push_back({.title = {test.name()},
                         .detail = {squeeze(test.message)},
                         .note = test.launches > 0 ? say("dry runs: {}", test.launches) : QString(),
                         .mark = mark});
        m_rows.push_back({test.path, test.line, test.message, test.details});
        for (const Finding& finding : test.findings) {
            const Mark severity = markOf(finding.severity);
            items.push_back({.title = {squeeze(finding.message)},
                             .icon = severity.icon,
                             .tone = severity.tone,
                             .note = say("{}, line {}", finding.rule, finding.line),
                             .indent = 1});
            m_rows.push_back({finding.path, finding.line, finding.message + '\n' + finding.remedy, test.details});
        }
    }
    m_list->setItems(std::move(items), true);
    m_suggestedRow = std::max(0, firstFailure);
    m_list->moveTo(chosen >= 0 && chosen < std::ssize(m_rows) ? chosen : m_suggestedRow);
    presentRow();
}

const TestsPane::Row* TestsPane::currentRow() const {
    const int index = m_list->currentIndex().row();
    return index >= 0 && index < std::ssize(m_rows) ? &m_rows[index] : nullptr;
}

void TestsPane::presentRow() {
    const Row shown = currentRow() != nullptr ? *currentRow() : Row{.message = m_problem};
    m_message->setText(shown.message.empty() ? say("What pytest printed") : qs(shorten(shown.message, 400)));
    m_showing->setVisible(!shown.path.empty());
    CodeText output{.text = qs(shown.details.empty() ? m_log : shown.details), .numbered = false};
    output.lines.resize(output.text.count('\n') + 1);
    if (output.text != m_output->code().text)
        m_output->setCode(std::move(output));
}

} // namespace kshelf::ui
