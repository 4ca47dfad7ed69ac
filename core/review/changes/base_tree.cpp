#include "core/review/changes/base_tree.h"

#include "core/base/files.h"
#include "core/base/git.h"
#include "core/base/input_limits.h"
#include "core/base/paths.h"
#include "core/base/phrase.h"
#include "core/kb/layout.h"
#include "core/kb/links.h"
#include "core/kb/locate.h"

#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>
#include <fstream>

namespace kshelf {
namespace {

using Entries = std::vector<Git::Entry>;

Failure noRepository() {
    return badInput(phrase("The knowledge base is in no git checkout, so there is no base to compare it with."));
}

Failure notCopied(const std::string& cause) {
    return badInput(phrase("The base cannot be copied to a temporary folder: {}", cause));
}

Result<std::string> mergeBaseOf(const Git& git, const std::string& ref) {
    if (!git.hasRepository())
        return noRepository();
    const auto head = git.head();
    if (head && head->empty())
        return badInput(phrase("Nothing is committed yet, so there is no base to compare with."));
    const auto named = head ? git.commitOf(ref) : head;
    auto base = named && !named->empty() ? git.mergeBase(*named, *head) : named;
    if (!base || !base->empty())
        return base;
    const auto isShallow = git.isShallow();
    if (!isShallow)
        return Failure(isShallow.error());
    const std::string cause = named->empty() ? phrase("\"{}\" is no branch, tag or commit of this clone.", ref)
                                             : phrase("This clone has no commit that \"{}\" and HEAD share.", ref);
    if (*isShallow)
        return badInput(phrase(
            "{} The clone is shallow: fetch that branch and its history with `git fetch --unshallow`, or clone with full depth.",
            cause));
    return badInput(named->empty() ? phrase("{} Check its spelling, or fetch it.", cause) : cause);
}

/// Where the commit has the knowledge base: at today's place, or else at the one place that has lost one since.
std::string prefixThen(const Entries& entries, const std::string& prefix, const std::string& workTree) {
    Strings moved;
    for (const Git::Entry& entry : entries) {
        for (const std::string name : {layout::topologyMap, layout::kernelIndex}) {
            if (!('/' + entry.path).ends_with('/' + name))
                continue;
            std::string folder = entry.path.substr(0, entry.path.size() - name.size());
            if (folder == prefix)
                return folder;
            if (!holdsKnowledgeBase(joinPath(workTree, folder)))
                appendOnce(moved, folder);
        }
    }
    return moved.size() == 1 ? moved.front() : prefix;
}

/// Of the rest of the repository, the rules read pages, and the scripts of skills and tools. Any other file need only
/// be there.
bool isRead(const Git::Entry& entry, const std::string& prefix) {
    const bool isScript = isOneOf(extensionOf(entry.path), {"py", "sh", "json"});
    const std::string path = '/' + entry.path;
    return entry.kind == Git::Entry::Kind::Link || entry.path.starts_with(prefix) || isPage(path) ||
           (isScript && (boost::contains(path, "/pypto-") || boost::contains(path, "/tools/")));
}

/// Throws as `std::filesystem` does.
void writeCopy(const fs::path& path, std::string_view bytes) {
    fs::create_directories(path.parent_path());
    std::ofstream file(path, std::ios::binary);
    if (!(file << bytes).flush())
        throw fs::filesystem_error("write", path, std::error_code(errno, std::generic_category()));
}

Result<void> copyTree(const Git& git, Entries entries, const std::string& prefix, const fs::path& top) {
    // git checks out no such path, but a commit can hold one.
    std::erase_if(entries, [](const Git::Entry& entry) {
        return std::ranges::any_of(split(entry.path, '/'), [](std::string_view name) {
            return isOneOf(lower(name), {"", ".", "..", ".git"});
        });
    });
    // Links come last, when every folder is there, so that nothing is written through one.
    std::ranges::stable_partition(entries,
                                  [](const Git::Entry& entry) { return entry.kind != Git::Entry::Kind::Link; });
    Strings objects;
    for (const Git::Entry& entry : entries) {
        fs::create_directories(entry.kind == Git::Entry::Kind::Submodule ? top / entry.path
                                                                         : (top / entry.path).parent_path());
        if (entry.kind != Git::Entry::Kind::Submodule && isRead(entry, prefix))
            objects.push_back(entry.object);
    }
    const auto contents = git.contents(objects);
    if (!contents)
        return badInput(
            phrase("The base cannot be read: {}. A partial clone must fetch its files first.", contents.error().cause));
    auto next = contents->begin();
    for (const Git::Entry& entry : entries) {
        if (entry.kind == Git::Entry::Kind::Submodule)
            continue;
        const std::optional<std::string> content = isRead(entry, prefix) ? *next++ : std::string();
        if (entry.kind == Git::Entry::Kind::Link)
            fs::create_symlink(content.value_or("."), top / entry.path);
        else
            writeCopy(top / entry.path, content.value_or(""));
        if (!content && entry.kind == Git::Entry::Kind::File)
            fs::resize_file(top / entry.path, (limits::fileMebibytes << 20U) + 1); // still over the limit
    }
    return {};
}

/// Copies the texts that only `own` has. Gives how many.
std::size_t copyOwnTexts(const Snapshot& own, const Snapshot& other, const fs::path& folder) {
    std::size_t count = 0;
    for (const std::string& path : own.paths()) {
        if (other.has(path) || own.file(path)->text().empty())
            continue;
        writeCopy(folder / path, own.file(path)->text());
        ++count;
    }
    return count;
}

} // namespace

Result<BaseTree> BaseTree::of(const Snapshot& snapshot, const std::string& ref) try {
    const Git git(snapshot.folder());
    const auto commit = mergeBaseOf(git, ref);
    const auto prefix = commit ? git.prefix() : commit;
    const auto gitFolder = prefix ? git.gitFolder() : prefix;
    const auto entries = gitFolder ? git.tree(*commit) : Failure(gitFolder.error());
    if (!entries)
        return Failure(entries.error());
    BaseTree tree;
    if (!tree.m_temporary.isValid())
        return notCopied(tree.m_temporary.errorString().toStdString());
    fs::path workTree = snapshot.folder();
    for (auto levels = std::ranges::count(*prefix, '/'); levels > 0; --levels)
        workTree = workTree.parent_path();
    // A link may leave the work tree and come back in through its name.
    const fs::path top = fs::path(tree.m_temporary.path().toStdString()) / "base" / workTree.filename();
    const std::string then = prefixThen(*entries, *prefix, workTree.string());
    fs::create_directories(top / then);
    // With this, the rules find the branches that pages cite.
    writeCopy(top / ".git", "gitdir: " + *gitFolder + '\n');
    if (const auto copied = copyTree(git, *entries, then, top); !copied)
        return Failure(copied.error());
    tree.m_commit = *commit;
    tree.m_prefix = *prefix;
    tree.m_folder = (top / then).string();
    return tree;
} catch (const fs::filesystem_error& error) {
    return notCopied(error.code().message());
}

bool BaseTree::covers(const std::string& path) const {
    return !leavesFolder(joinPath(m_prefix, path));
}

// Asked about the work tree itself, git would miss untracked files, and run the repository's filters.
Result<std::map<std::string, std::string>> BaseTree::renames(const Snapshot& before, const Snapshot& after) const try {
    const fs::path folder = m_temporary.path().toStdString();
    if (copyOwnTexts(before, after, folder / "removed") == 0 || copyOwnTexts(after, before, folder / "added") == 0)
        return {};
    return Git(folder.string()).renames("removed", "added");
} catch (const fs::filesystem_error& error) {
    return notCopied(error.code().message());
}

Result<Strings> baseCandidates(const Snapshot& snapshot) {
    const Git git(snapshot.folder());
    auto refs = git.hasRepository() ? git.refs() : noRepository();
    if (!refs)
        return refs;
    refs->insert(refs->begin(), "HEAD");
    for (const std::string usual : {"master", "main", "origin/master", "origin/main"})
        std::ranges::stable_partition(*refs, [&](const std::string& name) { return name == usual; });
    return refs;
}

} // namespace kshelf
