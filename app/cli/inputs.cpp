#include "app/cli/inputs.h"

#include "app/cli/console.h"
#include "core/base/files.h"
#include "core/base/paths.h"
#include "core/kb/locate.h"

#include <algorithm>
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

Result<Shelves> openShelves(const Arguments& arguments, Console& console) {
    if (arguments.all("--kb").size() <= 1)
        return openKnowledgeBase(arguments, console).map([](const SnapshotPtr& only) { return shelvesOf({only}); });
    Strings folders;
    for (const std::string& path : arguments.all("--kb")) {
        const auto folder = locateShelf(path);
        if (!folder)
            return Failure(folder.error());
        appendOnce(folders, *folder);
    }
    std::vector<SnapshotPtr> snapshots;
    for (const std::string& folder : folders)
        snapshots.push_back(std::make_shared<const Snapshot>(folder));
    if (std::ranges::any_of(snapshots, &Snapshot::isDemo))
        announceDemo(console);
    return shelvesOf(snapshots);
}

void warnOfProblems(const Shelves& shelves, Console& console) {
    for (const OpenShelf& shelf : shelves) {
        Findings findings = shelf.snapshot->findings();
        for (Finding& finding : findings)
            finding.path = onShelf(shelves.size() > 1 ? shelf.name : "", finding.path);
        console.warnings(findings);
    }
}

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
    Shelves shelves;
    if (arguments.has("--kb") || !(plainlyOnDisk || (onDisk && !namedKnowledgeBase(arguments)))) {
        auto opened = openShelves(arguments, console);
        if (!opened)
            return Failure(opened.error());
        shelves = std::move(*opened);
    }
    const bool shelved = !(plainlyOnDisk && onDisk) && std::ranges::any_of(shelves, [&](const OpenShelf& shelf) {
        return shelf.snapshot->has(joinPath("", name));
    });
    auto sample = shelved || (!shelves.empty() && !onDisk && !plainlyOnDisk) ? findSample(shelves, name)
                                                                             : openSample(name, shelves);
    if (sample && sample->isDemo() && std::ranges::count(shelves, sample->snapshot, &OpenShelf::snapshot) == 0)
        announceDemo(console);
    if (!sample)
        warnOfProblems(shelves, console);
    else if (sample->snapshot)
        console.warnings(sample->snapshot->findings());
    return sample;
}

} // namespace kshelf::cli
