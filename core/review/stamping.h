#pragma once

#include "core/base/result.h"
#include "core/kb/snapshot.h"

namespace kshelf {

/// What stamping one file would change: its stamp line, and no other byte.
struct StampPlan {
    std::string path;
    std::string diskPath;
    std::string recorded; ///< Empty if it has no stamp.
    std::string actual;
    std::string before;
    std::string after;

    bool changesNothing() const { return before == after; }
};

/// Refuses a file that no validated row cites, and one that has changed since the snapshot read it.
Result<StampPlan> planStamp(const Snapshot& snapshot, const std::string& path);
/// All the files are stamped, or none. Refuses if one has changed since its plan was made.
Result<void> applyStamps(const std::vector<StampPlan>& plans);
/// What a person states by stamping.
std::string stampStatement();

} // namespace kshelf
