// The changes to samples and to the files that they depend on, with the kernel's lines apart from the driver's.
#pragma once

#include "core/review/changes/branch.h"

namespace kshelf {

struct CodeChange {
    enum class Status { Added, Removed, Renamed, Changed };
    /// The kernel is what an export would hold. `Unsplit` is all the code of a file where that cannot be told.
    enum class Part { Kernel, Driver, Unsplit, Record };

    std::string path;
    std::string oldPath; ///< Empty unless it was renamed.
    Status status = Status::Changed;
    Strings kernels;                   ///< Those of its own whose code differs.
    std::map<Part, std::string> diffs; ///< Unified, without comments and blank lines. None is empty.

    /// "changed", "renamed from a.py", ...
    std::string describe() const;
};

const char* statusName(CodeChange::Status status);
const char* partName(CodeChange::Part part);
std::string partTitle(CodeChange::Part part);

/// By path. A file in which only comments outside the record have changed is left out.
std::vector<CodeChange> codeChangesOf(const Branch& branch);

} // namespace kshelf
