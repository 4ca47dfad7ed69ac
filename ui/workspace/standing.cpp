#include "ui/workspace/standing.h"

#include "ui/widgets/say.h"

namespace kshelf::ui {

Mark operatorMark(const OperatorStatus& op, const TestRun* run) {
    switch (standingOf(op, run)) {
    case OperatorStanding::Errors:
        return {say("Errors: {}", countOf(op.findings, Severity::Error)), Tone::Bad, "error"};
    case OperatorStanding::TestsFailed:
        return {say("Tests failed"), Tone::Bad, "error"};
    case OperatorStanding::TestsBrokeOff:
        return {say("Tests broke off"), Tone::Warning, "warning"};
    case OperatorStanding::Unfinished:
        return {say("Unfinished"), Tone::Warning, "warning"};
    case OperatorStanding::Warnings:
        return {say("Warnings: {}", countOf(op.findings, Severity::Warning)), Tone::Warning, "warning"};
    case OperatorStanding::NoCode:
        return {say("No code yet"), Tone::Neutral, "minus"};
    case OperatorStanding::NothingFound:
        break;
    }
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
    return run->hasPassed() ? Mark{say("{}, as dry runs", words), Tone::Good, "check"}
                            : Mark{words, Tone::Warning, "warning"};
}

} // namespace kshelf::ui
