#include "core/deliver/workspace/source_shelf.h"

#include "core/base/phrase.h"
#include "core/base/sha256.h"
#include "core/kb/locate.h"

#include <algorithm>
#include <tuple>

namespace kshelf::workspace {

const std::string& pathOnShelf(const Origin& origin) {
    return origin.fromPath.empty() ? origin.source : origin.fromPath;
}

Result<OpenShelf> sourceShelf(const Origin& origin, const Shelves& shelves) {
    if (origin.shelf == "demo") {
        const auto open = std::ranges::find_if(shelves, [](const OpenShelf& each) { return each.snapshot->isDemo(); });
        return open != shelves.end() ? *open : shelvesOf({std::make_shared<const Snapshot>(demoFolder)}).front();
    }
    const std::string& path = pathOnShelf(origin);
    // The very same text is the source, whatever its folder is called on this machine.
    const auto likeness = [&](const OpenShelf& shelf) {
        const Snapshot& snapshot = *shelf.snapshot;
        const bool named = origin.fromShelf.empty() ? snapshot.isKnowledgeBase()
                                                    : contains(shelfNames(snapshot.folder()), origin.fromShelf);
        const bool same = snapshot.has(path) && originHash(sha256(snapshot.file(path)->text())) == origin.sourceHash;
        return std::tuple(named, same, named && snapshot.has(path));
    };
    const OpenShelf& best = *std::ranges::max_element(shelves, {}, likeness);
    if (likeness(best) != std::tuple(false, false, false))
        return best;
    return refusal(origin.fromShelf.empty() ? noKnowledgeBaseOpen()
                                            : phrase("its shelf, {}, is not open", origin.fromShelf));
}

} // namespace kshelf::workspace
