#pragma once

#include "core/base/lazy.h"
#include "core/kb/links.h"
#include "core/kb/snapshot.h"

namespace kshelf::integrity {

struct PageLink {
    const SourceFile* page = nullptr;
    const markdown::Link* link = nullptr;
    LinkEnd end;
};

using Sources = std::vector<SourcePtr>;

/// A knowledge base and the parts of its repository that the rules look at. Each list is made when first asked for.
class Subject final {
public:
    /// `ignored` are files that lie in the knowledge base without being part of it, such as a baseline.
    Subject(const Snapshot& snapshot, const Strings& ignored);

    const Snapshot& snapshot() const { return m_snapshot; }
    /// Without what git ignores, and without upstream's checker, which must spell out what it forbids.
    const Strings& paths() const { return m_paths; }
    /// Whether git ignores this untracked file, which is then in no commit and in nobody else's checkout.
    bool isIgnored(const std::string& path) const;
    /// Why git could not say what it ignores, or null.
    const Error* gitProblem() const { return m_gitIgnored ? nullptr : &m_gitIgnored.error(); }
    /// Without pictures and other binary files.
    const Sources& texts() const;
    const Sources& pages() const;
    Sources pythonFiles() const;
    /// Those in the knowledge base's pages that are not web addresses.
    const std::vector<PageLink>& links() const;
    /// The repository's `docs/*.md`.
    const Sources& docs() const;
    Sources pagesAndDocs() const;
    /// Pages, scripts and JSON below the sibling `pypto-*` folders.
    const Sources& siblingFiles() const;
    /// The same below a folder, which is relative to the knowledge base. A folder that cannot be listed is among them,
    /// as a file with a problem.
    Sources scriptsBelow(const std::string& folder) const;
    /// A file of the knowledge base, a sibling or the repository.
    SourcePtr read(const std::string& path) const;
    const std::optional<std::string>& repository() const { return m_repository; }

    std::vector<PageLink> linksIn(const Sources& files) const;

private:
    Sources readAll(bool (*wanted)(std::string_view path)) const;

    const Snapshot& m_snapshot;
    Strings m_paths;
    std::optional<std::string> m_repository;
    Result<Strings> m_gitIgnored; ///< Sorted.
    Lazy<Sources> m_texts;
    Lazy<Sources> m_pages;
    Lazy<Sources> m_docs;
    Lazy<Sources> m_siblingFiles;
    Lazy<std::vector<PageLink>> m_links;
};

/// By its extension, a file that must be readable as text.
bool mustBeText(std::string_view path);
std::string noRepository();

} // namespace kshelf::integrity
