#pragma once

#include "core/read/place.h"
#include "core/read/searchable.h"
#include "core/select/catalogue.h"

namespace kshelf {

struct Backlink {
    Place from;
    std::string title;   ///< Of the page that links.
    std::string context; ///< The words around the link.
};

/// All the text of a knowledge base, ready to be searched and followed backwards.
class Corpus final {
public:
    explicit Corpus(CataloguePtr catalogue, Progress* progress = nullptr);

    const Catalogue& catalogue() const { return *m_catalogue; }
    const Snapshot& snapshot() const { return *m_catalogue->snapshot; }
    const std::vector<Searchable>& entries() const { return m_entries; }
    const std::vector<Term>& terms() const { return m_terms; }
    std::size_t pageCount() const;
    /// From other pages, one per line that links.
    std::vector<Backlink> backlinksTo(const std::string& path) const;

private:
    struct Source {
        const Searchable* page;
        const markdown::Link* link;
    };

    std::multimap<std::string, Source> linkSources() const;

    CataloguePtr m_catalogue;
    std::vector<Searchable> m_entries;
    std::vector<Term> m_terms;
    Lazy<std::multimap<std::string, Source>> m_linkSources;
};

using CorpusPtr = std::shared_ptr<const Corpus>;

/// A page's first heading, else its file name.
std::string titleOf(const SourceFile& file);

/// A line of Markdown without its most usual markup.
std::string plainLine(std::string_view line);

} // namespace kshelf
