#pragma once

#include "core/read/place.h"
#include "core/read/search_index.h"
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
    const SearchIndex& index() const { return m_index; }
    std::size_t pageCount() const;
    /// From other pages, one per line that links.
    std::vector<Backlink> backlinksTo(const std::string& path) const;

private:
    struct Source {
        const SearchedFile* page;
        const markdown::Link* link;
    };

    std::multimap<std::string, Source> linkSources() const;

    CataloguePtr m_catalogue;
    SearchIndex m_index;
    Lazy<std::multimap<std::string, Source>> m_linkSources;
};

using CorpusPtr = std::shared_ptr<const Corpus>;

} // namespace kshelf
