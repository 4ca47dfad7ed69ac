#include "core/kb/shelves.h"

#include "core/base/paths.h"
#include "core/base/phrase.h"
#include "core/base/regex.h"
#include "core/kb/locate.h"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>
#include <set>

namespace kshelf {

std::string shelfName(const std::string& folder) {
    // Spaces, commas, colons and quotes mean something in a query.
    static const Regex piece(R"([\p{L}\p{N}_.+]+)");
    Strings pieces;
    for (const Strings& found : piece.all(fs::path(folder).filename().string()))
        pieces.push_back(lower(found[0]));
    return folder == demoFolder ? "demo" : pieces.empty() ? "shelf" : boost::join(pieces, "-");
}

Strings shelfNames(const std::string& folder) {
    Strings names{shelfName(folder)};
    for (fs::path above = fs::path(folder).parent_path(); folder != demoFolder && above.has_relative_path();
         above = above.parent_path())
        names.push_back(shelfName(above.string()) + '-' + names.back());
    return names;
}

bool mayNameOneShelf(const std::string& first, const std::string& second) {
    return ('-' + first).ends_with('-' + second) || ('-' + second).ends_with('-' + first);
}

Shelves shelvesOf(const std::vector<SnapshotPtr>& snapshots) {
    std::multiset<std::string> wanted;
    for (const SnapshotPtr& snapshot : snapshots)
        std::ranges::copy(shelfNames(snapshot->folder()), std::inserter(wanted, wanted.end()));
    Shelves shelves;
    for (const SnapshotPtr& snapshot : snapshots) {
        const Strings names = shelfNames(snapshot->folder());
        const auto own = std::ranges::find_if(names, [&](const std::string& name) { return wanted.count(name) == 1; });
        std::string name = own != names.end() ? *own : names.front();
        // Folders such as `a b` and `a-b` have all their names in common.
        for (int number = 2; std::ranges::count(shelves, name, &OpenShelf::name) > 0; ++number)
            name = names.front() + '~' + std::to_string(number);
        shelves.push_back({std::move(name), snapshot});
    }
    return shelves;
}

const OpenShelf& leadingShelf(const Shelves& shelves) {
    const auto found =
        std::ranges::find_if(shelves, [](const OpenShelf& shelf) { return shelf.snapshot->isKnowledgeBase(); });
    return found != shelves.end() ? *found : shelves.front();
}

std::string onShelf(const std::string& shelf, const std::string& path) {
    return shelf.empty() ? path : shelf + ':' + path;
}

std::pair<const OpenShelf*, std::string> splitShelf(const Shelves& shelves, const std::string& text) {
    for (const OpenShelf& shelf : shelves) {
        if (text.starts_with(shelf.name + ':') && !shelf.snapshot->has(text))
            return {&shelf, text.substr(shelf.name.size() + 1)};
    }
    return {nullptr, text};
}

std::string noKnowledgeBaseOpen() {
    return phrase("no knowledge base is open");
}

} // namespace kshelf
