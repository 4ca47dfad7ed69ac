#pragma once

#include "core/select/sample.h"

namespace kshelf {

struct Progress;

/// All samples of a snapshot: the index's rows in order, then the unindexed kernel files.
struct Catalogue {
    SnapshotPtr snapshot;
    std::vector<Sample> samples;
    bool analysed = false;
    Findings findings; ///< What could not be read, in the indexes and in the files they name.

    /// The dtypes that some sample has, commonest first.
    Strings dtypes() const;
    const Sample* find(std::string_view path) const;
};

using CataloguePtr = std::shared_ptr<const Catalogue>;

/// Rows with their states. This parses no Python, so it can be shown while `analysed` runs.
Catalogue catalogueOf(const SnapshotPtr& snapshot, Progress* progress = nullptr);

/// At most `count` rows, and no findings. Only a sample's own facts hold: nothing may be counted from it.
Catalogue firstRowsOf(const SnapshotPtr& snapshot, std::size_t count, Progress* progress = nullptr);

/// Adds kernels, inferred topologies and unindexed files. Incomplete if cancelled.
Catalogue analysed(Catalogue catalogue, Progress* progress = nullptr);

} // namespace kshelf
