// A copy of the commit that a branch started from, in a temporary folder, to be read like any knowledge base.
#pragma once

#include "core/base/result.h"
#include "core/kb/snapshot.h"

#include <QTemporaryDir>

namespace kshelf {

class BaseTree final {
public:
    /// The merge base of `ref` and the commit that is checked out. An error says what is missing, and what to do.
    static Result<BaseTree> of(const Snapshot& snapshot, const std::string& ref);

    const std::string& commit() const { return m_commit; }
    /// The knowledge base as it was. It is empty if the commit had none.
    const std::string& folder() const { return m_folder; }
    /// Whether a path, relative to today's knowledge base, lies in the work tree.
    bool covers(const std::string& path) const;
    /// For each file of `before` that `after` has under another name, that name. Uncommitted moves count.
    Result<std::map<std::string, std::string>> renames(const Snapshot& before, const Snapshot& after) const;

private:
    QTemporaryDir m_temporary;
    std::string m_commit;
    std::string m_prefix; ///< Of today's knowledge base in the work tree.
    std::string m_folder;
};

/// The names worth offering as a base, the likeliest first. `HEAD` is among them.
Result<Strings> baseCandidates(const Snapshot& snapshot);

} // namespace kshelf
