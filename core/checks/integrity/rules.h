#pragma once

#include "core/base/paths.h"
#include "core/base/phrase.h"
#include "core/base/regex.h"
#include "core/base/rule.h"
#include "core/checks/integrity/subject.h"
#include "core/kb/layout.h"

namespace kshelf::integrity {

using IntegrityCheck = Check<Subject>;

/// Upstream's 19 in its order, then ours.
std::vector<IntegrityCheck> allChecks();

IntegrityCheck brokenLink();
IntegrityCheck unreachableFile();
IntegrityCheck topologyMap();
IntegrityCheck contract();
IntegrityCheck transientFilename();
IntegrityCheck absolutePathInFile();
IntegrityCheck destructiveSample();
IntegrityCheck unscopedClaim();
IntegrityCheck missingRecord();
IntegrityCheck staleStamp();
IntegrityCheck patternEvidence();
IntegrityCheck unroutablePage();
IntegrityCheck skillPath();
IntegrityCheck toolPath();
IntegrityCheck crossPackageLink();
IntegrityCheck reportDrift();
IntegrityCheck artifactCitation();
IntegrityCheck sectionCitation();
IntegrityCheck entryCitation();
IntegrityCheck brokenAnchor();
IntegrityCheck unrenderedLink();
IntegrityCheck linkCase();
IntegrityCheck tableShape();
IntegrityCheck excludedRow();
IntegrityCheck dtypeMismatch();
IntegrityCheck assertlessTest();
IntegrityCheck recordWithoutResult();
IntegrityCheck orphanRecord();
IntegrityCheck encoding();
IntegrityCheck unreadableFile();

// What several rules share.

void reportMachinePaths(const Sources& files, Outcome& outcome);
Finding& reportAt(const PageLink& link, Outcome& outcome, std::string message);
/// What the snapshot's readers have already found under this rule's name.
void adoptFindings(const Snapshot& snapshot, Outcome& outcome);
/// Reports at the first place where `words` stand in the file, from line `from` on; else at that line.
Finding& reportAtWords(const SourceFile& file, std::string_view words, int from, Outcome& outcome, std::string message);

} // namespace kshelf::integrity
