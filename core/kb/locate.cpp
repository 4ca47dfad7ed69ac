#include "core/kb/locate.h"

#include "core/base/files.h"
#include "core/base/input_limits.h"
#include "core/base/paths.h"
#include "core/base/phrase.h"
#include "core/kb/layout.h"
#include "core/kernel/languages.h"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>
#include <utility>

namespace kshelf {
namespace {

std::optional<std::string> firstAbove(std::string path) {
    for (std::string previous; !path.empty() && path != previous;
         previous = std::exchange(path, fs::path(path).parent_path().string())) {
        if (holdsKnowledgeBase(path))
            return realPath(path);
    }
    return std::nullopt;
}

/// The knowledge bases on the nearest level that has any. Links to one folder count once.
Strings nearestBelow(const std::string& start) {
    Strings found;
    std::ptrdiff_t lastLevel = limits::searchDepth;
    const auto look = [&](const std::string& path, bool isFolder) {
        const std::ptrdiff_t level = std::ranges::count(path, '/') + 1;
        const std::string name = fs::path(path).filename().string();
        if (!isFolder || level > lastLevel || name.starts_with('.') || name == "node_modules")
            return false;
        if (holdsKnowledgeBase(joinPath(start, path))) {
            appendOnce(found, realPath(joinPath(start, path)));
            lastLevel = level;
        }
        return level < lastLevel;
    };
    filesBelow(start, {.takes = look, .entersLinkedFolders = true});
    return found;
}

} // namespace

std::optional<std::string> knowledgeBaseAround(const std::string& path) {
    const auto found = firstAbove(absolutePath(path));
    return found ? found : firstAbove(realPath(path));
}

Result<std::string> searchKnowledgeBase(const std::string& path) {
    if (realPath(path).empty())
        return badInput(phrase("no such file or folder"), path);
    if (auto around = knowledgeBaseAround(path))
        return std::move(*around);
    const Strings below = nearestBelow(absolutePath(path));
    if (below.size() > 1)
        return badInput(phrase("holds several knowledge bases; name one of them:\n  {}", boost::join(below, "\n  ")),
                        path);
    return below.empty() ? std::string() : below.front();
}

Result<std::string> locateKnowledgeBase(const std::string& path) {
    auto found = searchKnowledgeBase(path);
    if (found && found->empty())
        return badInput(
            phrase("no knowledge base is here, above it or up to {} levels below it: no folder has {} or {}",
                   limits::searchDepth, layout::topologyMap, layout::kernelIndex),
            path);
    return found;
}

Result<std::string> locateShelf(const std::string& path) {
    auto found = searchKnowledgeBase(path);
    if (!found || !found->empty())
        return found;
    if (isFolder(path) && std::ranges::any_of(filesBelow(path).paths, isSourcePath))
        return realPath(path);
    return locateKnowledgeBase(path);
}

bool holdsKnowledgeBase(const std::string& folder) {
    return pathExists(joinPath(folder, layout::topologyMap)) || pathExists(joinPath(folder, layout::kernelIndex));
}

std::string plainFolderNotice() {
    return phrase("This folder is no knowledge base, so nothing vouches for its kernels: all are unindexed.");
}

std::string demoNotice() {
    return phrase("This is the demo. Its records are illustrative: nothing in it has run on hardware.");
}

std::string realKnowledgeBaseHint() {
    return phrase("The real knowledge base is in a clone of cann/pypto-gym (GitCode) or hicann/pypto-gym (GitHub).");
}

} // namespace kshelf
