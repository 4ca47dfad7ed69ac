// What a branch changes in the evidence: the work tree as it is, committed or not, against its merge base.
#pragma once

#include "core/review/changes/code_changes.h"
#include "core/review/changes/evidence_changes.h"
#include "core/review/check.h"

namespace kshelf {

struct Changes {
    std::string ref;    ///< As it was given.
    std::string commit; ///< The merge base.
    std::vector<StateChange> states;
    std::vector<CodeChange> code;
    std::vector<CoverageChange> coverage;
    Outcomes outcomes;    ///< Of the rules about changes.
    Findings newFindings; ///< Theirs, and those of the other rules that the base did not have; in `findingsOf` order.
    std::size_t mendedCount = 0; ///< Findings that only the base has.

    bool isNew(const Finding& finding) const;
    bool isQuiet() const { return states.empty() && code.empty() && coverage.empty() && newFindings.empty(); }
    /// "main (merge base 0123456789ab)".
    std::string describeBase() const;
    /// The counts, in one line.
    std::string summary() const;
};

/// `catalogue` is analysed, and `outcomes` are those of `checkKnowledgeBase` on it with the same options.
Result<Changes> changesSince(const std::string& ref, const Catalogue& catalogue, const Outcomes& outcomes,
                             const CheckOptions& options = {}, Progress* progress = nullptr);

} // namespace kshelf
