#pragma once

#include "app/cli/command.h"
#include "core/select/sample_ref.h"

// What the commands share: finding the knowledge base and the sample that a call means.
namespace kshelf::cli {

/// Each `--kb`, else `$KSHELF_KB`, else the working folder, else the demo with a notice.
Result<Shelves> openShelves(const Arguments& arguments, Console& console);
/// What could not be read in them.
void warnOfProblems(const Shelves& shelves, Console& console);

/// As `openShelves`, for a command that is about one: a second `--kb` is an error.
Result<SnapshotPtr> openKnowledgeBase(const Arguments& arguments, Console& console);
/// For a command whose answer would mislead if it were about the demo: finding none is an error.
Result<SnapshotPtr> openOwnKnowledgeBase(const Arguments& arguments, Console& console);

/// A path on a shelf comes first, then a file on disk, then a stem in the index.
Result<Sample> resolveSample(const std::string& name, const Arguments& arguments, Console& console);

} // namespace kshelf::cli
