#include "core/read/corpus.h"

#include "core/base/paths.h"
#include "core/base/regex.h"
#include "core/base/work.h"
#include "core/kb/links.h"
#include "core/read/snippet.h"

#include <algorithm>

namespace kshelf {
std::string titleOf(const SourceFile& file) {
    const bool titled =
        isPage(file.path()) && !file.page().headings.empty() && !file.page().headings.front().text.empty();
    return titled ? file.page().headings.front().text : fs::path(file.path()).filename().string();
}

std::string plainLine(std::string_view line) {
    static const Regex link(R"(!?\[([^\[\]]*)\]\([^()]*\))");
    static const Regex marks(R"(^\s*(?:(?:#+|>|[-*+]|\d+\.)\s+)+|^\s*\||\|\s*$|\*\*|`)");
    static const Regex bar(R"(\s\|\s)");
    return squeeze(bar.replaced(marks.replaced(link.replaced(line, "\\1"), ""), " · "));
}

Corpus::Corpus(CataloguePtr catalogue, Progress* progress)
    : m_catalogue(std::move(catalogue)), m_terms(termsOf(snapshot())) {
    const auto files = searchedFiles(snapshot());
    m_entries.resize(files.size());
    forEachInParallel(
        files.size(),
        [&](std::size_t i) {
            m_entries[i] = Searchable(snapshot().file(files[i].path), files[i].row);
            m_entries[i].sieve = WordSieve(m_entries[i].folded);
        },
        progress);
    std::erase_if(m_entries, [](const Searchable& entry) { return !entry.file; });
}

std::size_t Corpus::pageCount() const {
    return std::count_if(m_entries.begin(), m_entries.end(),
                         [](const Searchable& entry) { return isPage(entry.file->path()); });
}

std::multimap<std::string, Corpus::Source> Corpus::linkSources() const {
    std::multimap<std::string, Source> sources;
    for (const Searchable& entry : m_entries) {
        const std::string& path = entry.file->path();
        if (!isPage(path))
            continue;
        for (const markdown::Link& link : entry.file->page().links) {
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
        if (!backlinks.empty() && backlinks.back().from.path == page->file->path() &&
            backlinks.back().from.line == link->line)
            continue;
        const std::string line = plainLine(LineIndex(page->file->text()).text(link->line));
        backlinks.push_back({{.path = page->file->path(), .line = link->line, .words = {link->text}},
                             page->title(),
                             snippetOf(line, {foldAscii(link->text)}).text});
    }
    return backlinks;
}

} // namespace kshelf
