// Resolves a Python file's imports to files of its knowledge base.
#pragma once

#include "core/kb/snapshot.h"

namespace kshelf {

namespace python {
class SemanticModel;
}

/// The paths of the modules that the file at `path` imports or loads by name, at any place in it.
/// A missing one is listed if it cannot be a library's: the import is relative, or it names a golden.
Strings localImportsOf(const Snapshot& snapshot, const python::SemanticModel& model, const std::string& path);

} // namespace kshelf
