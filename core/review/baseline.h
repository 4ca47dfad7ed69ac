#pragma once

#include "core/base/result.h"
#include "core/base/rule.h"
#include "core/kb/snapshot.h"
#include "core/review/fingerprint.h"

#include <map>

// A file of findings that are known and put up with, so that only new ones fail a check.
namespace kshelf {

/// It knows each finding by its fingerprint.
class Baseline final {
public:
    static Result<Baseline> read(const std::string& path);
    /// `path` names the file in an error.
    static Result<Baseline> parse(std::string_view bytes, const std::string& path);
    /// Replaces what it holds for the rules that ran, and keeps the rest.
    void record(const Outcomes& outcomes, const Snapshot& snapshot);
    /// Takes the known findings out. Gives how many known findings of those rules no longer occur.
    std::size_t apply(Outcomes& outcomes, const Snapshot& snapshot) const;
    /// How many findings it only counts, as version 1 did with all but one on a line. Any finding there passes for
    /// them.
    std::size_t unnamedCount() const;
    std::string toJson() const;

private:
    struct Entry {
        long long count = 0;
        std::string message;
    };
    using Entries = std::map<Fingerprint, Entry>;

    Entries m_entries;
    Entries m_lineEntries; ///< From version 1: one for a whole line, with no subjects and the last finding's message.
};

/// Creates the file, or updates the baseline that is there. Any other file is refused.
Result<void> writeBaseline(const std::string& path, const Outcomes& outcomes, const Snapshot& snapshot);

} // namespace kshelf
