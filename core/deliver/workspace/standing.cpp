#include "core/deliver/workspace/standing.h"

namespace kshelf {

bool TestRun::hasPassed() const {
    return state == State::Ended && !hasFailed() && report.count(TestResult::Outcome::Pending) == 0 &&
           report.count(TestResult::Outcome::Passed) > 0;
}

OperatorStanding standingOf(const OperatorStatus& op, const TestRun* run) {
    const bool isCurrent = run != nullptr && !run->isStale(op);
    if (countOf(op.findings, Severity::Error) > 0)
        return OperatorStanding::Errors;
    if (isCurrent && run->hasFailed())
        return OperatorStanding::TestsFailed;
    // A Python that does not start says nothing of the operator.
    if (isCurrent && run->state == TestRun::State::Broken && !run->report.tests.empty())
        return OperatorStanding::TestsBrokeOff;
    if (op.openTodos() > 0)
        return OperatorStanding::Unfinished;
    if (countOf(op.findings, Severity::Warning) > 0)
        return OperatorStanding::Warnings;
    return op.files.empty() && op.exports.empty() ? OperatorStanding::NoCode : OperatorStanding::NothingFound;
}

} // namespace kshelf
