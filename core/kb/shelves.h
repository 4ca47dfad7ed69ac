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

/// All that it may be called: that name, and then with each further folder above it in front.
Strings shelfNames(const std::string& folder);

/// Whether both can be among one folder's names, as `ops` and `a-ops` can.
bool mayNameOneShelf(const std::string& first, const std::string& second);

/// In the same order. Each gets the first of its names that no other could have.
Shelves shelvesOf(const std::vector<SnapshotPtr>& snapshots);

/// The first knowledge base, else the first shelf. `shelves` is not empty.
const OpenShelf& leadingShelf(const Shelves& shelves);

/// `SHELF:PATH`, or the path alone if `shelf` is empty.
std::string onShelf(const std::string& shelf, const std::string& path);
/// The shelf that `SHELF:PATH` names, and the path. For any other text, null and that text.
std::pair<const OpenShelf*, std::string> splitShelf(const Shelves& shelves, const std::string& text);

/// Why what needs a knowledge base is skipped when only plain folders are open.
std::string noKnowledgeBaseOpen();

} // namespace kshelf
