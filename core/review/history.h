#pragma once

#include "core/base/git.h"
#include "core/kb/snapshot.h"

namespace kshelf {

struct Progress;

struct StampedRevision {
    Git::Revision revision;
    std::string diff; ///< From there to today.
};

/// The newest revision whose code is what the file's stamp was made for. The error says why there is none.
Result<StampedRevision> stampedRevisionOf(const Snapshot& snapshot, const SourceFile& file,
                                          Progress* progress = nullptr);

/// What a report was made from.
struct Checkout {
    std::string commit; ///< Empty outside a git work tree.
    bool modified = false;
    std::optional<Error> problem; ///< git failed, so nothing is known.
};

Checkout checkoutOf(const Snapshot& snapshot);
std::string describe(const Checkout& checkout);

} // namespace kshelf
