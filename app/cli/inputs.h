#pragma once

#include "app/cli/command.h"
#include "core/select/sample_ref.h"

// What the commands share: finding the knowledge base and the sample that a call means.
namespace kshelf::cli {

/// `--kb`, else `$KSHELF_KB`, else the working folder, else the demo with a notice.
Result<SnapshotPtr> openKnowledgeBase(const Arguments& arguments, Console& console);
/// For a command whose answer would mislead if it were about the demo: finding none is an error.
Result<SnapshotPtr> openOwnKnowledgeBase(const Arguments& arguments, Console& console);

/// A path in the knowledge base comes first, then a file on disk, then a stem in the index.
Result<Sample> resolveSample(const std::string& name, const Arguments& arguments, Console& console);

} // namespace kshelf::cli
