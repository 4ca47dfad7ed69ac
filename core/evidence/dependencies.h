// Finds the files of a knowledge base that a sample's code depends on.
#pragma once

#include "core/kb/snapshot.h"

namespace kshelf {

/// The files at `paths`, then every module that they import and every header that they include, at any depth.
/// One that must lie in the knowledge base and does not is there too, as a file with a problem.
std::vector<SourcePtr> withDependencies(const Snapshot& snapshot, const Strings& paths);

/// The first syntax error of a source file, or null.
const Error* syntaxErrorIn(const SourceFile& file);

} // namespace kshelf
