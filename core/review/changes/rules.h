// The rules about what a branch changes. They apply only when there is a base to compare with.
#pragma once

#include "core/base/phrase.h"
#include "core/base/rule.h"
#include "core/review/changes/branch.h"

#include <set>

namespace kshelf::changes {

using ChangeCheck = Check<Branch>;

std::vector<ChangeCheck> allChecks();

ChangeCheck restampWithoutRecord();
ChangeCheck promotionWithoutRecord();
ChangeCheck patternEvidenceLost();
ChangeCheck constraintUnrouted();

// What several rules share.

bool claimsValidation(const Sample* sample);
/// Whether the record of `now` tells of a run that the one of `then` does not: a later date, another target or a new
/// figure. Rewording is no new run.
bool hasNewRun(const Sample& then, const Sample& now);
/// Whether its stamp was moved to code that it did not match at the base.
bool isRestamped(const SourceFile& file, const Branch& branch);
/// The files under `examples/` that a pattern's page links to, and the artifacts that it cites.
std::set<std::string> citationsOf(const Snapshot& snapshot, const Pattern& pattern);
/// Today's citations that the page lacked at the base, without those of samples that are not validated.
Strings newEvidenceOf(const Pattern& pattern, const Branch& branch);

} // namespace kshelf::changes
