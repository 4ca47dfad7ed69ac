#include "core/checks/integrity/subject.h"

#include "core/base/files.h"
#include "core/base/git.h"
#include "core/base/paths.h"
#include "core/base/phrase.h"
#include "core/base/work.h"
#include "core/kb/layout.h"

#include <algorithm>

namespace kshelf::integrity {
namespace {

bool mayBeText(std::string_view path) {
    return !isOneOf(extensionOf(path), {"png", "jpg", "jpeg", "gif", "webp", "bmp", "ico", "pdf", "zip", "gz", "tgz",
                                        "bin", "npy", "npz", "pt", "pyc", "so", "o"});
}

Strings siblingFolders(const Snapshot& snapshot) {
    Strings folders;
    for (const std::string& name : subfolders(fs::path(snapshot.folder()).parent_path().string())) {
        if (name.starts_with("pypto-") && realPath(joinPath(snapshot.folder(), "../" + name)) != snapshot.folder())
            folders.push_back("../" + name);
    }
    return folders;
}

Result<Strings> ignoredByGit(const Snapshot& snapshot) {
    const Git git(snapshot.folder());
    const auto repository = snapshot.repository();
    if (!repository || !git.hasRepository())
        return {};
    Strings folders{"."};
    // git refuses a path outside its work tree, and a knowledge base may be a work tree of its own.
    if (Git(fs::path(snapshot.folder()).parent_path().string()).hasRepository() &&
        !pathExists(snapshot.folder() + "/.git"))
        std::ranges::copy(siblingFolders(snapshot), std::back_inserter(folders));
    if (pathExists(joinPath(snapshot.folder(), joinPath(*repository, ".git"))))
        folders.insert(folders.end(), {joinPath(*repository, "tools"), joinPath(*repository, "docs")});
    auto ignored = git.ignored(folders);
    if (!ignored)
        return ignored;
    // A knowledge base that is ignored itself is no part of that repository, and is checked whole.
    if (contains(*ignored, layout::topologyMap) || contains(*ignored, layout::kernelIndex))
        return {};
    std::ranges::sort(*ignored);
    return ignored;
}

} // namespace

bool mustBeText(std::string_view path) {
    return isPage(path) ||
           isOneOf(extensionOf(path), {"py", "json", "sh", "ini", "txt", "yaml", "yml", "asc", "h", "cpp"});
}

std::string noRepository() {
    return phrase("the knowledge base lies in no repository");
}

Subject::Subject(const Snapshot& snapshot, const Strings& ignored)
    : m_snapshot(snapshot), m_paths(snapshot.paths()), m_repository(snapshot.repository()),
      m_gitIgnored(ignoredByGit(snapshot)) {
    std::erase_if(m_paths, [&](const std::string& path) {
        return fs::path(path).filename().string() == "check_kb_integrity.py" || contains(ignored, path) ||
               isIgnored(path);
    });
}

bool Subject::isIgnored(const std::string& path) const {
    return m_gitIgnored && std::ranges::binary_search(*m_gitIgnored, path);
}

Sources Subject::readAll(bool (*wanted)(std::string_view)) const {
    Sources files(m_paths.size());
    forEachInParallel(files.size(), [&](std::size_t i) {
        if (wanted(m_paths[i]))
            files[i] = m_snapshot.file(m_paths[i]);
    });
    std::erase(files, nullptr);
    return files;
}

const Sources& Subject::texts() const {
    return m_texts.get([this] { return readAll(mayBeText); });
}

const Sources& Subject::pages() const {
    return m_pages.get([this] {
        Sources files = readAll(isPage);
        forEachInParallel(files.size(), [&](std::size_t i) { files[i]->page(); });
        return files;
    });
}

Sources Subject::pythonFiles() const {
    return readAll([](std::string_view path) { return path.ends_with(".py"); });
}

std::vector<PageLink> Subject::linksIn(const Sources& files) const {
    std::vector<PageLink> links;
    for (const SourcePtr& file : files) {
        for (const markdown::Link& link : file->page().links)
            links.push_back({file.get(), &link});
    }
    forEachInParallel(links.size(), [&](std::size_t i) {
        links[i].end = followLink(m_snapshot, links[i].page->path(), links[i].link->target);
    });
    std::erase_if(links, [](const PageLink& link) { return link.end.kind == LinkEnd::Kind::External; });
    return links;
}

const std::vector<PageLink>& Subject::links() const {
    return m_links.get([this] { return linksIn(pages()); });
}

const Sources& Subject::docs() const {
    return m_docs.get([this] {
        Sources files;
        // A knowledge base at the top of its repository has them among its own pages.
        if (m_repository.value_or("").empty())
            return files;
        const std::string folder = joinPath(*m_repository, "docs");
        m_snapshot.watch(folder);
        for (const std::string& name : m_snapshot.entriesOf(folder)) {
            const std::string path = joinPath(folder, name);
            if (isPage(name) && !isIgnored(path) &&
                !pathBelow(m_snapshot.folder(), joinPath(m_snapshot.folder(), path)))
                files.push_back(read(path));
        }
        return files;
    });
}

Sources Subject::pagesAndDocs() const {
    Sources files = pages();
    std::ranges::copy(docs(), std::back_inserter(files));
    return files;
}

Sources Subject::scriptsBelow(const std::string& folder) const {
    Sources files;
    m_snapshot.watch(folder);
    const std::string diskPath = joinPath(m_snapshot.folder(), folder);
    const FileList listed = isFolder(diskPath) ? filesBelow(diskPath) : FileList();
    for (const Error& problem : listed.unreadable)
        files.push_back(std::make_shared<const SourceFile>(joinPath(folder, problem.path), Failure(problem)));
    for (const std::string& inside : listed.paths) {
        if (isIgnored(joinPath(folder, inside)) || !isOneOf(extensionOf(inside), {"md", "py", "sh", "json"}) ||
            fs::path(inside).filename().string() == "check_kb_integrity.py")
            continue;
        files.push_back(m_snapshot.fileBelow(folder, joinPath(folder, inside)));
        m_snapshot.watch(fs::path(files.back()->path()).parent_path().string());
    }
    return files;
}

const Sources& Subject::siblingFiles() const {
    return m_siblingFiles.get([this] {
        Sources files;
        for (const std::string& folder : siblingFolders(m_snapshot))
            std::ranges::copy(scriptsBelow(folder), std::back_inserter(files));
        return files;
    });
}

SourcePtr Subject::read(const std::string& path) const {
    if (m_snapshot.has(path))
        return m_snapshot.file(path);
    const bool isNearby = !m_snapshot.nearbyDiskPath(path).empty();
    return isNearby || !m_repository ? m_snapshot.nearbyFile(path) : m_snapshot.fileBelow(*m_repository, path);
}

} // namespace kshelf::integrity
