#include "core/read/corpus.h"

#include "core/base/algorithms.h"
#include "core/base/paths.h"
#include "core/base/regex.h"
#include "core/base/work.h"
#include "core/kb/index_table.h"
#include "core/kb/links.h"
#include "core/read/snippet.h"

#include <algorithm>

namespace kshelf {
namespace {

bool isSearchable(std::string_view path) {
    return isPage(path) ||
           isOneOf(extensionOf(path), {"py", "json", "txt", "sh", "ini", "yaml", "yml", "asc", "h", "cpp"});
}

Strings namesIn(const markdown::Cell& cell) {
    static const Regex name(R"([^,，、;；/()（）]+)");
    Strings names;
    for (const Strings& match : name.all(cell.text)) {
        if (!wordsOf(match[0]).empty())
            appendOnce(names, foldAscii(trim(match[0])));
    }
    return names;
}

std::vector<Corpus::Term> termsIn(const SourceFile& file) {
    static const std::vector<Column> columns{{"Term", {"term", "english"}, true},
                                             {"Chinese", {"chinese", "中文"}, true}};
    Findings ignored; // the page is optional, and may hold other tables
    std::vector<Corpus::Term> terms;
    for (const IndexRow& row : readIndexRows(file, columns, ignored))
        terms.push_back({namesIn(row.cells[0]), namesIn(row.cells[1])});
    return terms;
}

} // namespace

std::string titleOf(const SourceFile& file) {
    const bool titled =
        isPage(file.path()) && !file.page().headings.empty() && !file.page().headings.front().text.empty();
    return titled ? file.page().headings.front().text : fileNameOf(file.path());
}

std::string plainLine(std::string_view line) {
    static const Regex link(R"(!?\[([^\[\]]*)\]\([^()]*\))");
    static const Regex marks(R"(^\s*(?:(?:#+|>|[-*+]|\d+\.)\s+)+|^\s*\||\|\s*$|\*\*|`)");
    static const Regex bar(R"(\s\|\s)");
    return squeeze(bar.replaced(marks.replaced(link.replaced(line, "\\1"), ""), " · "));
}

std::string foldAscii(std::string_view text) {
    std::string folded(text);
    for (char& byte : folded)
        byte = static_cast<char>(byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte);
    return folded;
}

Corpus::Corpus(CataloguePtr catalogue, Progress* progress) : m_catalogue(std::move(catalogue)) {
    Strings paths = snapshot().paths();
    std::erase_if(paths, [](const std::string& path) { return !isSearchable(path); });
    std::map<std::string_view, const Sample*> samples;
    for (const Sample& sample : m_catalogue->samples)
        samples.emplace(sample.path(), &sample);
    m_entries.resize(paths.size());
    forEachInParallel(
        paths.size(),
        [&](std::size_t i) {
            const SourcePtr file = snapshot().file(paths[i]);
            const auto found = samples.find(paths[i]);
            const Sample* sample = found != samples.end() ? found->second : nullptr;
            m_entries[i] = {file, sample != nullptr ? sample->technique : titleOf(*file), foldAscii(file->text()),
                            sample};
        },
        progress);
    std::erase_if(m_entries, [](const Entry& entry) { return !entry.file; });
    for (const Entry& entry : m_entries) {
        if (fileNameOf(entry.file->path()) == "terminology.md")
            append(m_terms, termsIn(*entry.file));
    }
}

std::size_t Corpus::pageCount() const {
    return std::count_if(m_entries.begin(), m_entries.end(),
                         [](const Entry& entry) { return isPage(entry.file->path()); });
}

std::multimap<std::string, Corpus::Source> Corpus::linkSources() const {
    std::multimap<std::string, Source> sources;
    for (const Entry& entry : m_entries) {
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
                             page->title,
                             snippetOf(line, {foldAscii(link->text)}).text});
    }
    return backlinks;
}

} // namespace kshelf
