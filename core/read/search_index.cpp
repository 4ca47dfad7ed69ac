#include "core/read/search_index.h"

#include "core/base/paths.h"
#include "core/base/regex.h"
#include "core/kb/index_table.h"
#include "core/kb/links.h"

#include <unordered_map>

namespace kshelf {
namespace {

Strings namesIn(const markdown::Cell& cell) {
    static const Regex name(R"([^,，、;；/()（）]+)");
    Strings names;
    for (const Strings& match : name.all(cell.text)) {
        if (!wordsOf(match[0]).empty())
            appendOnce(names, foldAscii(trim(match[0])));
    }
    return names;
}

std::vector<Term> termsOf(const Snapshot& snapshot) {
    static const std::vector<Column> columns{{"Term", {"term", "english"}, true},
                                             {"Chinese", {"chinese", "中文"}, true}};
    Findings ignored; // the page is optional, and may hold other tables
    std::vector<Term> terms;
    for (const std::string& path : snapshot.paths()) {
        if (!path.ends_with("/terminology.md") && path != "terminology.md")
            continue;
        for (const IndexRow& row : readIndexRows(*snapshot.file(path), columns, ignored))
            terms.push_back({namesIn(row.cells[0]), namesIn(row.cells[1])});
    }
    return terms;
}

bool holdsText(std::string_view path) {
    return isPage(path) ||
           isOneOf(extensionOf(path), {"py", "json", "txt", "sh", "ini", "yaml", "yml", "asc", "h", "cpp"});
}

SearchedFile searchedFile(const SourcePtr& source, const KernelRow* row) {
    const fs::path name = fs::path(source->path()).filename();
    const std::string title = row != nullptr && !row->technique.empty() ? row->technique : titleOf(*source);
    return {source, row, isPage(source->path()), {title, name.stem().string(), name.string()}};
}

} // namespace

SearchIndex::SearchIndex(const Snapshot& snapshot, Progress* progress)
    : m_snapshot(snapshot), m_files(snapshot.paths().size()), m_terms(termsOf(snapshot)) {
    std::unordered_map<std::string_view, const KernelRow*> rows;
    for (const KernelRow& row : snapshot.rows())
        rows.emplace(row.path, &row);
    const auto read = [&](std::size_t i) {
        const std::string& path = snapshot.paths()[i];
        if (holdsText(path))
            m_files[i] = searchedFile(snapshot.file(path), rows.contains(path) ? rows.at(path) : nullptr);
    };
    forEachInParallel(m_files.size(), read, progress);
    std::erase_if(m_files, [](const SearchedFile& file) { return !file.source; });
}

std::string titleOf(const SourceFile& file) {
    const bool titled =
        isPage(file.path()) && !file.page().headings.empty() && !file.page().headings.front().text.empty();
    return titled ? file.page().headings.front().text : fs::path(file.path()).filename().string();
}

} // namespace kshelf
