// A shelf is a knowledge base or a plain folder of kernels. Several can be open together.
#pragma once

#include "core/kb/snapshot.h"

namespace kshelf {

struct OpenShelf {
    std::string name; ///< One lower-case word, which no other open shelf has.
    SnapshotPtr snapshot;
};

using Shelves = std::vector<OpenShelf>;

/// What a folder's shelf is called when no other is in the way: the folder's own name, as one word.
std::string shelfName(const std::string& folder);

/// In the same order. Of folders with one name, the later ones also get the names of the folders above them.
Shelves shelvesOf(const std::vector<SnapshotPtr>& snapshots);

/// The first knowledge base, else the first shelf. `shelves` is not empty.
const OpenShelf& leadingShelf(const Shelves& shelves);

} // namespace kshelf
