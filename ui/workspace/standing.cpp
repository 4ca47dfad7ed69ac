#include "ui/workspace/standing.h"

#include "ui/widgets/say.h"

namespace kshelf::ui {

Mark operatorMark(const OperatorStatus& op, const TestRun* run) {
    if (const std::size_t errors = countOf(op.findings, Severity::Error); errors > 0)
        return {say("Errors: {}", errors), Tone::Bad, "error"};
    if (run != nullptr && run->hasFailed() && !run->isStale(op))
        return {say("Tests failed"), Tone::Bad, "error"};
    if (op.openTodos() > 0)
        return {say("Unfinished"), Tone::Warning, "warning"};
    if (const std::size_t warnings = countOf(op.findings, Severity::Warning); warnings > 0)
        return {say("Warnings: {}", warnings), Tone::Warning, "warning"};
    if (op.files.empty() && op.exports.empty())
        return {say("No code yet"), Tone::Neutral, "minus"};
    return {say("Nothing found"), Tone::Good, "check"};
}

Mark testsMark(const OperatorStatus& op, const TestRun* run) {
    if (run == nullptr)
        return {op.testFiles().empty() ? say("none to run") : say("not run yet"), Tone::Neutral, "minus"};
    const TestReport& report = run->report;
    const std::size_t ended = report.tests.size() - report.count(TestResult::Outcome::Pending);
    if (run->state == TestRun::State::Running)
        return {report.tests.empty() ? say("starting Python…") : say("running: {} of {}", ended, report.tests.size()),
                Tone::Accent, "repeat"};
    if (run->state == TestRun::State::Broken && report.tests.empty())
        return {say("could not be run"), Tone::Warning, "warning"};
    const QString counts = qs(report.describe());
    if (run->isStale(op))
        return {say("stale: {}", counts), Tone::Neutral, "stale"};
    const QString words = run->state == TestRun::State::Cancelled ? say("cancelled: {}", counts)
                          : run->state == TestRun::State::Broken  ? say("broke off: {}", counts)
                                                                  : counts;
    if (run->hasFailed())
        return {words, Tone::Bad, "error"};
    const bool passed = run->state == TestRun::State::Ended && ended == report.tests.size() &&
                        report.count(TestResult::Outcome::Passed) > 0;
    return passed ? Mark{say("{}, as dry runs", words), Tone::Good, "check"} : Mark{words, Tone::Warning, "warning"};
}

} // namespace kshelf::ui
