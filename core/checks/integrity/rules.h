#pragma once

#include "core/base/paths.h"
#include "core/base/phrase.h"
#include "core/base/regex.h"
#include "core/base/rule.h"
#include "core/checks/integrity/estate.h"
#include "core/kb/layout.h"

namespace kshelf::integrity {

using EstateCheck = Check<Estate>;

/// Upstream's 19 in its order, then ours.
std::vector<EstateCheck> allChecks();

EstateCheck brokenLink();
EstateCheck unreachableFile();
EstateCheck topologyMap();
EstateCheck contract();
EstateCheck transientFilename();
EstateCheck absolutePathInFile();
EstateCheck destructiveSample();
EstateCheck unscopedClaim();
EstateCheck missingRecord();
EstateCheck staleStamp();
EstateCheck patternEvidence();
EstateCheck unroutablePage();
EstateCheck skillPath();
EstateCheck toolPath();
EstateCheck crossPackageLink();
EstateCheck reportDrift();
EstateCheck artifactCitation();
EstateCheck sectionCitation();
EstateCheck entryCitation();
EstateCheck brokenAnchor();
EstateCheck linkCase();
EstateCheck tableShape();
EstateCheck excludedRow();
EstateCheck dtypeMismatch();
EstateCheck assertlessTest();
EstateCheck orphanRecord();
EstateCheck encoding();
EstateCheck unreadableFile();

// What several rules share.

void reportMachinePaths(const Sources& files, Outcome& outcome);
Finding& reportAt(const PageLink& link, Outcome& outcome, std::string message);
/// What the snapshot's readers have already found under this rule's name.
void adoptFindings(const Snapshot& snapshot, Outcome& outcome);
/// Reports at the first place where `words` stand in the file, from line `from` on; else at that line.
Finding& reportAtWords(const SourceFile& file, std::string_view words, int from, Outcome& outcome, std::string message);

} // namespace kshelf::integrity
