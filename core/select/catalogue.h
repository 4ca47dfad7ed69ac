#pragma once

#include "core/kb/shelves.h"
#include "core/select/sample.h"

#include <functional>

namespace kshelf {

struct Progress;

/// All samples of a snapshot: the index's rows in order, then the unindexed kernel files.
/// With several shelves open, it holds the samples of each in turn.
struct Catalogue {
    SnapshotPtr snapshot; ///< Of several shelves, the one whose map gives the topologies.
    std::vector<Sample> samples;
    bool analysed = false;
    Findings findings; ///< What could not be read, in the indexes and in the files they name.
    Shelves shelves;   ///< All that the samples come from: at least one.

    bool hasSeveralShelves() const { return shelves.size() > 1; }
    /// The dtypes that some sample has, commonest first.
    Strings dtypes() const;
    /// By `Sample::id`. A bare path means the shelf of `snapshot`.
    const Sample* find(std::string_view id) const;
};

using CataloguePtr = std::shared_ptr<const Catalogue>;

/// The index's rows, none of them analysed: they can be shown at once, without states.
Catalogue catalogueOf(const SnapshotPtr& snapshot, Progress* progress = nullptr);

/// Analyses every row and adds the unindexed files. Incomplete if cancelled.
/// It works from the top in growing batches, and hands the catalogue so far to `onBatch` between them.
Catalogue analysed(Catalogue catalogue, Progress* progress = nullptr,
                   const std::function<void(const Catalogue&)>& onBatch = {});

/// One catalogue of several shelves, from a catalogue of each. `leading` is the snapshot of one of them.
Catalogue combined(const std::vector<CataloguePtr>& parts, const SnapshotPtr& leading);

/// Every shelf analysed and combined, with `leadingShelf` leading.
Catalogue analysed(const Shelves& shelves);

} // namespace kshelf
