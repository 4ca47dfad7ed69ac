#include "core/read/corpus.h"

#include "core/kb/links.h"
#include "core/read/snippet.h"

#include <algorithm>

namespace kshelf {

Corpus::Corpus(CataloguePtr catalogue, Progress* progress)
    : m_catalogue(std::move(catalogue)), m_index(snapshot(), progress) {}

std::size_t Corpus::pageCount() const {
    return std::ranges::count_if(m_index.files(), &SearchedFile::isPage);
}

std::multimap<std::string, Corpus::Source> Corpus::linkSources() const {
    std::multimap<std::string, Source> sources;
    for (const SearchedFile& entry : m_index.files()) {
        const std::string& path = entry.source->path();
        if (!entry.isPage)
            continue;
        for (const markdown::Link& link : entry.source->page().links) {
            if (const LinkEnd end = followLink(snapshot(), path, link.target);
                end.kind != LinkEnd::Kind::External && end.path != path)
                sources.emplace(end.path, Source{&entry, &link});
        }
    }
    return sources;
}

std::vector<Backlink> Corpus::backlinksTo(const std::string& path) const {
    constexpr std::size_t most = 200;
    const auto& sources = m_linkSources.get([this] { return linkSources(); });
    std::vector<Backlink> backlinks;
    for (auto [source, end] = sources.equal_range(path); source != end && backlinks.size() < most; ++source) {
        const auto& [page, link] = source->second;
        if (!backlinks.empty() && backlinks.back().from.path == page->source->path() &&
            backlinks.back().from.line == link->line)
            continue;
        const std::string_view line = page->source->page().plainText.around(link->line);
        backlinks.push_back({{.path = page->source->path(), .line = link->line, .words = {link->text}},
                             page->title(),
                             snippetOf(line, {foldAscii(link->text)}).text});
    }
    return backlinks;
}

} // namespace kshelf
