// How an operator stands, by its findings and the last run of its tests.
#pragma once

#include "core/deliver/workspace/status.h"
#include "core/deliver/workspace/test_report.h"

namespace kshelf {

/// One run of an operator's tests, as far as it has come.
struct TestRun {
    enum class State { Running, Ended, Cancelled, Broken };

    State state = State::Running;
    TestReport report;
    std::string log;     ///< The end of what pytest printed, or why it did not start.
    std::string version; ///< The operator's, when the run began.

    bool isStale(const OperatorStatus& op) const { return version != op.version; }
    bool hasFailed() const { return report.count(TestResult::Outcome::Failed) > 0; }
    /// Every test has ended, none has failed, and not all were skipped.
    bool hasPassed() const;
};

/// Worst first.
enum class OperatorStanding { Errors, TestsFailed, TestsBrokeOff, Unfinished, Warnings, NoCode, NothingFound };

/// `run` is null if the tests have not been run.
OperatorStanding standingOf(const OperatorStatus& op, const TestRun* run);

} // namespace kshelf
