// The states that a branch moves, and the coverage that it gains and loses.
#pragma once

#include "core/review/changes/branch.h"

namespace kshelf {

struct StateChange {
    enum class Of { Sample, Kernel, Pattern };

    Of of = Of::Sample;
    std::string path;
    std::string kernel; ///< Only for a kernel, which is listed when it does not simply follow its file.
    std::string before; ///< The name of a state or of a pattern's level. Empty if it was not there.
    std::string after;  ///< Empty if it is gone.
    std::string why;    ///< Of today's state.

    /// "path" or "path::kernel".
    std::string subject() const;
    /// "study → validated".
    std::string describe() const;
};

const char* subjectName(StateChange::Of of);

struct CoverageChange {
    bool isGain = false;
    std::string subject; ///< "path::kernel", or "topology, dtype" for a cell of the matrix.
    std::string text;
    std::string path; ///< Empty for a cell.
};

/// Samples with their kernels, then patterns.
std::vector<StateChange> stateChangesOf(const Branch& branch);
/// Losses first.
std::vector<CoverageChange> coverageChangesOf(const Branch& branch);

} // namespace kshelf
