#pragma once

#include "core/evidence/evidence.h"
#include "core/kb/shelves.h"
#include "core/select/topology_match.h"

namespace kshelf {

class SampleWords;

/// One line of the selector: an index row, or a kernel file that has none, with all that is known about it.
struct Sample {
    SnapshotPtr snapshot;           ///< Null for a file outside any knowledge base.
    const KernelRow* row = nullptr; ///< Null if unindexed.
    SourcePtr source;               ///< Never null.
    std::string diskPath;
    std::string technique;
    Strings dtypes;
    std::vector<RelatedPattern> patterns;
    bool analysed =
        false; ///< Until then it has only its row's words: the next three mean nothing, and must not be shown.
    Evidence evidence;
    std::vector<TopologyMatch> topologies;
    std::vector<const Kernel*> kernels;
    std::shared_ptr<const SampleWords> words;
    std::string digest;        ///< Of its text.
    std::string shelf;         ///< Its shelf's short name; empty for a file outside any.
    bool amongShelves = false; ///< Other shelves are open too, so its row names this one.

    /// Relative to its shelf. Two shelves may hold the same path: tell samples apart by `id`.
    const std::string& path() const { return source->path(); }
    /// The path, or `SHELF:PATH` among several shelves. `Catalogue::find` and the command line take it.
    std::string id() const { return idOf(path()); }
    /// The same for another file of its shelf.
    std::string idOf(const std::string& file) const { return onShelf(amongShelves ? shelf : "", file); }
    bool isDemo() const { return snapshot && snapshot->isDemo(); }
    Strings kernelNames() const;
    /// Of its kernels.
    Strings dialects() const;
    const TopologyMatch* topology(std::string_view key) const;
    /// Why its kernels could not be read, or null.
    const Error* problem() const;
};

using LinkedPatterns = std::map<std::string, std::vector<RelatedPattern>>;

/// Not yet analysed. Without a row, the file at `path` is unindexed.
Sample sampleOf(const SnapshotPtr& snapshot, const KernelRow* row, const std::string& path,
                const LinkedPatterns& linked);

/// A file that belongs to no knowledge base, not yet analysed.
Sample looseSample(const std::string& diskPath);

/// Reads its kernels, works out its evidence, and finds its topologies.
void analyse(Sample& sample);

/// Makes it a sample of the shelf `name`, among others. A plain folder has no topologies of its own, so an analysed
/// sample of one gets those of `map` that its code shows.
void placeAmongShelves(Sample& sample, const std::string& name, const TopologyMap& map);

} // namespace kshelf
