// The state of a sample and of each of its kernels. It is worked out here, once, and every view shows this result.
#pragma once

#include "core/evidence/record_reading.h"
#include "core/evidence/state.h"
#include "core/kb/snapshot.h"

namespace kshelf {

/// Something that a claim of validation lacks.
struct Gap {
    enum class Kind {
        File,   ///< A file is not cited, missing, unreadable, or does not parse.
        Cells,  ///< The row has too many or too few.
        Record, ///< There is none, or it is not understood as a pass.
        Stamp,  ///< There is none, or it leaves out lines that matter.
        Change, ///< The code no longer matches its stamp.
    };

    Kind kind = Kind::File;
    std::string path; ///< Empty for the row.
    int line = 0;
    std::string text;
};

/// A record belongs to a file. This is what it says about one kernel of that file.
enum class Coverage {
    NoRecord, ///< Or none that passes.
    Sole,     ///< The file has no other kernel.
    Named,    ///< The record gives a result for it, or for all kernels together.
    LeftOut,  ///< The record is silent on it, or only mentions it.
};

const char* coverageName(Coverage coverage);

/// A state with its reason.
struct Standing {
    State state = State::Unindexed;
    std::string why;
};

struct KernelEvidence : Standing {
    const Kernel* kernel = nullptr;
    Coverage coverage = Coverage::NoRecord;
    bool hasAccuracyResult = false;
    Strings words; ///< The record's own words on it.
};

struct Evidence : Standing {
    /// All that the state depends on: the sample, the other files that its row cites, then those that these import.
    std::vector<SourcePtr> files;
    HashState hash = HashState::Unreadable; ///< The worst among them.
    std::vector<Gap> gaps;                  ///< Empty unless the row claims validation.
    std::vector<KernelEvidence> kernels;    ///< In source order.
    bool hasAccuracyResult = false;
    Strings cautions; ///< What weakens the evidence without changing the state.

    /// A few words to show beside a validated state that proves less than it seems to: "no accuracy result".
    Strings reservations() const;
};

/// `row` must be one of the snapshot's. Safe to call from any thread.
const Evidence& evidenceFor(const Snapshot& snapshot, const KernelRow& row);
Evidence evidenceWithoutRow(const SourcePtr& file);

/// The rows that claim validation, in the index's order, their evidence worked out in parallel.
std::vector<std::pair<const KernelRow*, const Evidence*>> claimedRows(const Snapshot& snapshot);
/// The paths of the files that those rows depend on, sorted. Each needs a stamp.
Strings claimedFiles(const Snapshot& snapshot);

/// Null for a definition that is no kernel, such as a jit helper.
const KernelEvidence* evidenceOf(const Evidence& evidence, const Kernel& kernel);
/// The kernel's own standing, or the file's if `kernel` is null.
Standing standingOf(const Evidence& evidence, const Kernel* kernel);

/// "matches its stamp", "has no stamp", ...
std::string describeHash(const SourceFile& file);
std::string describeSdk(const Record& record);
std::string rerunReminder();

} // namespace kshelf
