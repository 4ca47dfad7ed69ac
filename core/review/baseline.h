#pragma once

#include "core/base/result.h"
#include "core/base/rule.h"
#include "core/kb/snapshot.h"

#include <map>
#include <tuple>

namespace kshelf {

/// Findings that are known and put up with. Each is known by its rule, its file and the text of its line,
/// so it stays known when lines move or a message is reworded.
class Baseline final {
public:
    static Result<Baseline> read(const std::string& path);
    /// Replaces what it holds for the rules that ran, and keeps the rest.
    void record(const Outcomes& outcomes, const Snapshot& snapshot);
    /// Takes the known findings out. Gives how many known findings of those rules no longer occur.
    std::size_t apply(Outcomes& outcomes, const Snapshot& snapshot) const;
    std::string toJson() const;

private:
    struct Key {
        std::string path;
        std::string rule;
        std::string lineHash;

        bool operator<(const Key& other) const {
            return std::tie(path, rule, lineHash) < std::tie(other.path, other.rule, other.lineHash);
        }
    };
    struct Entry {
        long long count = 0;
        std::string message; ///< Only for whoever reads the file.
    };
    class Keys;

    std::map<Key, Entry> m_entries;
};

/// Creates the file, or updates the baseline that is there. Any other file is refused.
Result<void> writeBaseline(const std::string& path, const Outcomes& outcomes, const Snapshot& snapshot);

} // namespace kshelf
