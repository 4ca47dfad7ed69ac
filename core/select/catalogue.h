#pragma once

#include "core/select/sample.h"

#include <functional>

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

/// The index's rows, none of them analysed: they can be shown at once, without states.
Catalogue catalogueOf(const SnapshotPtr& snapshot, Progress* progress = nullptr);

/// Analyses every row and adds the unindexed files. Incomplete if cancelled.
/// It works from the top in growing batches, and hands the catalogue so far to `onBatch` between them.
Catalogue analysed(Catalogue catalogue, Progress* progress = nullptr,
                   const std::function<void(const Catalogue&)>& onBatch = {});

} // namespace kshelf
