#pragma once

#include "core/base/finding.h"

namespace kshelf {

struct Rule {
    std::string name;
    Severity severity = Severity::Error;
    std::string summary; ///< What it finds, in one line.
    std::string reason;  ///< Why it exists.
    std::string remedy;  ///< How to satisfy it.
};

using Rules = std::vector<Rule>;

enum class Verdict { Ok, Fail, Skip };

const char* verdictName(Verdict verdict);
/// As on a badge.
std::string verdictTitle(Verdict verdict);

/// What one rule looked at, and what it found.
struct Outcome {
    Rule rule;
    std::size_t examined = 0;
    std::string skipped; ///< What it could not examine, and why.
    Findings findings;
    bool inconclusive = false; ///< Something it had to settle could not be, so it cannot pass.
    std::size_t baselined = 0; ///< Findings that a baseline took out.

    /// Adds a finding with the rule's severity and remedy, which the caller may then refine.
    Finding& report(std::string path, int line, int column, std::string message);
    Finding& report(std::string path, Range range, std::string message);
    /// A rule that examined nothing is a skip, never a pass.
    Verdict verdict() const;
    /// Empty if nothing was skipped.
    std::string skipReason() const;
    /// How much it examined and found, or why it was skipped.
    std::string account() const;
    /// Adds what the same rule found elsewhere.
    void merge(const Outcome& other);
};

using Outcomes = std::vector<Outcome>;

/// A rule with its logic.
template <typename Subject>
struct Check {
    Rule rule;
    void (*run)(const Subject& subject, Outcome& outcome) = nullptr;
};

template <typename Subject>
Rules rulesOf(const std::vector<Check<Subject>>& checks) {
    Rules rules;
    rules.reserve(checks.size());
    for (const auto& check : checks)
        rules.push_back(check.rule);
    return rules;
}

/// By path, line, column and rule.
Findings findingsOf(const Outcomes& outcomes);
std::size_t countOf(const Findings& findings, Severity severity);
/// The findings by severity and the rules by verdict, in one line.
std::string summarise(const Outcomes& outcomes);

} // namespace kshelf
