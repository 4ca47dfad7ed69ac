#pragma once

#include "core/base/work.h"
#include "core/kb/snapshot.h"
#include "core/read/search_query.h"

// The text files of a knowledge base, read and ready to be searched.
namespace kshelf {

struct SearchedFile {
    SourcePtr source;
    const KernelRow* row = nullptr; ///< If the index names the file.
    bool isPage = false;
    Strings names; ///< Of the file as a whole: its title, its stem, its file name.

    const std::string& title() const { return names.front(); }
};

/// Pages are parsed at once, in parallel. Code is parsed when a search first needs its kernels.
class SearchIndex final {
public:
    /// The snapshot must outlive it.
    explicit SearchIndex(const Snapshot& snapshot, Progress* progress = nullptr);

    const Snapshot& snapshot() const { return m_snapshot; }
    /// Sorted by path. One that could not be read has a `problem`, and no text.
    const std::vector<SearchedFile>& files() const { return m_files; }
    const std::vector<Term>& terms() const { return m_terms; }

private:
    const Snapshot& m_snapshot;
    std::vector<SearchedFile> m_files;
    std::vector<Term> m_terms;
};

/// A page's first heading, else its file name.
std::string titleOf(const SourceFile& file);

} // namespace kshelf
