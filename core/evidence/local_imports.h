// Resolves a Python file's imports to files of its knowledge base.
#pragma once

#include "core/kb/snapshot.h"

namespace kshelf {

/// The paths of the modules that the file at `path` imports or loads by name, at any place in it.
/// A missing one is listed if it cannot be a library's: the import is relative, a kernel needs it, or it names a
/// golden.
Strings localImportsOf(const Snapshot& snapshot, const KernelFile& file, const std::string& path);

} // namespace kshelf
