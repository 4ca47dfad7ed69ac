#include "core/read/search_index.h"

#include "core/base/paths.h"
#include "core/kb/links.h"

#include <unordered_map>

namespace kshelf {
namespace {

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
    : m_snapshot(snapshot), m_files(snapshot.paths().size()), m_terms(snapshot.derived<Glossary>().terms) {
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
