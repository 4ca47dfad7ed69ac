#include "core/kb/links.h"

#include "core/base/files.h"
#include "core/base/paths.h"
#include "core/markdown/link_target.h"

#include <algorithm>

namespace kshelf {
namespace {

/// Walks the path name by name, since a file system may itself ignore case, or tell two Unicode forms apart.
LinkEnd lookUp(const Snapshot& snapshot, const std::string& path) {
    LinkEnd end{.kind = LinkEnd::Kind::Folder};
    bool wrongCase = false;
    for (const std::string_view name : path.empty() ? std::vector<std::string_view>() : split(path, '/')) {
        if (name == "..") {
            end.path = joinPath(end.path, name);
            continue;
        }
        const Strings& entries = snapshot.entriesOf(end.path);
        const std::string wanted = composed(name);
        auto found = std::ranges::lower_bound(entries, name);
        if (found == entries.end() || *found != name)
            found = std::ranges::find_if(entries, [&](const std::string& entry) { return composed(entry) == wanted; });
        wrongCase = wrongCase || found == entries.end();
        if (found == entries.end())
            found = std::ranges::find_if(
                entries, [&](const std::string& entry) { return lower(composed(entry)) == lower(wanted); });
        if (found == entries.end())
            return {.path = path};
        end.path = joinPath(end.path, *found);
    }
    const std::string onDisk = joinPath(snapshot.folder(), end.path);
    if (realPath(onDisk).empty())
        return {.path = path};
    end.kind = wrongCase ? LinkEnd::Kind::WrongCase : isFolder(onDisk) ? LinkEnd::Kind::Folder : LinkEnd::Kind::File;
    return end;
}

} // namespace

LinkEnd followLink(const Snapshot& snapshot, const std::string& pagePath, std::string_view target) {
    markdown::Destination destination = markdown::resolveLink(pagePath, target);
    if (destination.external)
        return {.kind = LinkEnd::Kind::External};
    if (destination.path.starts_with('/'))
        return {.path = destination.path};
    // A sibling's page comes back in through the knowledge base's own name.
    if (leavesFolder(destination.path))
        destination.path =
            pathBelow(snapshot.folder(), joinPath(snapshot.folder(), destination.path)).value_or(destination.path);
    LinkEnd end = snapshot.has(destination.path) ? LinkEnd{LinkEnd::Kind::File, destination.path}
                                                 : lookUp(snapshot, destination.path);
    end.fragment = std::move(destination.fragment);
    return end;
}

bool isPage(std::string_view path) {
    return isOneOf(extensionOf(path), {"md", "markdown"});
}

} // namespace kshelf
