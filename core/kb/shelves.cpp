#include "core/kb/shelves.h"

#include "core/base/paths.h"
#include "core/base/regex.h"
#include "core/kb/locate.h"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>

namespace kshelf {

std::string shelfName(const std::string& folder) {
    // Spaces, commas, colons and quotes mean something in a query.
    static const Regex piece(R"([\p{L}\p{N}_.+]+)");
    Strings pieces;
    for (const Strings& found : piece.all(fs::path(folder).filename().string()))
        pieces.push_back(lower(found[0]));
    return folder == demoFolder ? "demo" : pieces.empty() ? "shelf" : boost::join(pieces, "-");
}

Shelves shelvesOf(const std::vector<SnapshotPtr>& snapshots) {
    Shelves shelves;
    for (const SnapshotPtr& snapshot : snapshots) {
        std::string name = shelfName(snapshot->folder());
        for (fs::path above = snapshot->folder(); std::ranges::count(shelves, name, &OpenShelf::name) > 0;) {
            above = above.parent_path();
            name.insert(0, shelfName(above.string()) + '-');
        }
        shelves.push_back({std::move(name), snapshot});
    }
    return shelves;
}

const OpenShelf& leadingShelf(const Shelves& shelves) {
    const auto found =
        std::ranges::find_if(shelves, [](const OpenShelf& shelf) { return shelf.snapshot->isKnowledgeBase(); });
    return found != shelves.end() ? *found : shelves.front();
}

} // namespace kshelf
