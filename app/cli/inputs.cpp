#include "app/cli/inputs.h"

#include "app/cli/console.h"
#include "core/base/files.h"
#include "core/base/paths.h"
#include "core/kb/locate.h"

#include <cstdlib>

namespace kshelf::cli {
namespace {

std::optional<std::string> namedKnowledgeBase(const Arguments& arguments) {
    const char* variable = std::getenv("KSHELF_KB");
    if (arguments.has("--kb") || variable == nullptr || *variable == '\0')
        return arguments.one("--kb");
    return variable;
}

Result<std::string> folderFor(const Arguments& arguments, Console& console) {
    if (const auto named = namedKnowledgeBase(arguments)) {
        auto folder = locateShelf(*named);
        if (!folder && !arguments.has("--kb"))
            folder.error().cause += " (from $KSHELF_KB)";
        return folder;
    }
    if (auto around = knowledgeBaseAround("."))
        return std::move(*around);
    auto below = searchKnowledgeBase(".");
    if (below && below->empty())
        return demoFolder;
    if (below)
        console.notice("Using the knowledge base in " + pathBelow(realPath("."), *below).value_or(*below));
    return below;
}

void announceDemo(Console& console) {
    console.notice(demoNotice() + '\n' + realKnowledgeBaseHint() + " Pass its folder with --kb, or set KSHELF_KB.");
}

} // namespace

Result<SnapshotPtr> openKnowledgeBase(const Arguments& arguments, Console& console) {
    const auto folder = folderFor(arguments, console);
    if (!folder)
        return Failure(folder.error());
    auto snapshot = std::make_shared<const Snapshot>(*folder);
    if (snapshot->isDemo())
        announceDemo(console);
    if (!snapshot->isKnowledgeBase())
        console.notice(plainFolderNotice());
    return snapshot;
}

Result<SnapshotPtr> openOwnKnowledgeBase(const Arguments& arguments, Console& console) {
    const auto folder = folderFor(arguments, console);
    if (!folder)
        return Failure(folder.error());
    if (*folder == demoFolder || !holdsKnowledgeBase(*folder))
        return badInput("is no knowledge base: it has no topology-map.json and no examples/kernel-index.md. "
                        "Name one with --kb or $KSHELF_KB",
                        namedKnowledgeBase(arguments).value_or(realPath(".")));
    return std::make_shared<const Snapshot>(*folder);
}

Result<Sample> resolveSample(const std::string& name, const Arguments& arguments, Console& console) {
    const bool onDisk = pathExists(name) && !isFolder(name);
    const bool plainlyOnDisk = name.starts_with('/') || name.starts_with("./") || name.starts_with("../");
    SnapshotPtr snapshot;
    if (arguments.has("--kb") || !(plainlyOnDisk || (onDisk && !namedKnowledgeBase(arguments)))) {
        auto opened = openKnowledgeBase(arguments, console);
        if (!opened)
            return Failure(opened.error());
        snapshot = std::move(*opened);
    }
    const bool inKnowledgeBase = snapshot && snapshot->has(joinPath("", name)) && !(plainlyOnDisk && onDisk);
    auto sample = inKnowledgeBase || (snapshot && !onDisk && !plainlyOnDisk) ? findSample(snapshot, name)
                                                                             : openSample(name, snapshot);
    if (sample && sample->isDemo() && sample->snapshot != snapshot)
        announceDemo(console);
    if (const SnapshotPtr& used = sample ? sample->snapshot : snapshot)
        console.warnings(used->findings());
    return sample;
}

} // namespace kshelf::cli
