#pragma once

#include "core/kb/snapshot.h"
#include "core/select/state.h"

namespace kshelf {

struct Evidence {
    State state = State::Unindexed;
    std::string why;
    std::vector<SourcePtr> files;           ///< Every file that the row cites, the sample first.
    HashState hash = HashState::Unreadable; ///< The worst among them.
    Strings cautions;                       ///< What weakens the evidence without changing the state.
};

Evidence evidenceFor(const Snapshot& snapshot, const KernelRow& row);
Evidence evidenceWithoutRow(const SourcePtr& file);

/// A record belongs to a file. This is what it says about one kernel of that file.
enum class Coverage {
    NoRecord,
    Sole,    ///< The file has no other kernel.
    Named,   ///< One of several, and the record names it.
    LeftOut, ///< One of several, and the record is silent on it or sets it aside.
};

const char* coverageName(Coverage coverage);
Coverage coverageOf(const SourceFile& file, const Kernel& kernel);

/// What may be said of one kernel, which is less than of its file if the record leaves it out.
struct Standing {
    State state = State::Unindexed;
    std::string why;
};

Standing standingOf(const Evidence& evidence, const Kernel* kernel);

/// "matches the code", "no stamp", ...
std::string describeHash(const SourceFile& file);
std::string describeSdk(const Record& record);
std::string rerunReminder();

} // namespace kshelf
