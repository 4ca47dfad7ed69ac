// The results of an operator's tests, read from what `kshelf test --format jsonl` prints.
#pragma once

#include "core/base/finding.h"
#include "core/base/text.h"

namespace kshelf {

struct TestResult {
    enum class Outcome { Pending, Passed, Failed, Skipped };

    std::string id; ///< As pytest gives it: "custom/a/test_a.py::test_tail".
    Outcome outcome = Outcome::Pending;
    std::string message; ///< Why it failed or was skipped, in a line.
    std::string details; ///< The same as pytest prints it.
    std::string path;    ///< Where it stopped, or else where it is defined. Empty if unknown.
    int line = 0;
    std::size_t launches = 0;
    Findings findings; ///< Of its dry runs.

    std::string name() const;
};

struct TestReport {
    std::vector<TestResult> tests;

    /// Takes in one line of output, and ignores one that is no event. Paths become relative to `folder` where they can.
    void read(std::string_view line, const std::string& folder);
    std::size_t count(TestResult::Outcome outcome) const;
    /// "3 passed, 1 failed".
    std::string describe() const;
};

/// The words after `kshelf` that run one file's tests. An empty `python` leaves the choice to the command.
Strings testArguments(const std::string& file, const std::string& python);

} // namespace kshelf
