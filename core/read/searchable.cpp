#include "core/read/searchable.h"

#include "core/base/paths.h"
#include "core/base/regex.h"
#include "core/kb/index_table.h"
#include "core/kb/links.h"
#include "core/kernel/languages.h"
#include "core/markdown/headings.h"

#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>
#include <unordered_map>

namespace kshelf {

namespace {

using Titles = std::vector<Searchable::Title>;

void addTitle(Titles& titles, std::string_view text, int line) {
    titles.push_back({std::string(text), line, lettersOf(text)});
}

Titles headingsOf(const SourceFile& file) {
    Titles titles;
    if (const auto skimmed = markdown::skimHeadings(file.text())) {
        for (const markdown::HeadingLine& heading : *skimmed)
            addTitle(titles, heading.text, heading.line);
        return titles;
    }
    for (const markdown::Heading& heading : file.page().headings)
        addTitle(titles, heading.text, heading.line);
    return titles;
}

std::string_view nameBefore(std::string_view text, char end) {
    return trim(text.substr(0, text.find(end)));
}

/// Decorated functions, and what the file's own functions return at its top level.
Titles possibleKernelsIn(std::string_view python) {
    Titles titles;
    std::vector<std::string_view> functions;
    bool decorated = false;
    int number = 0;
    for (const std::string_view line : splitLines(python)) {
        ++number;
        std::size_t indent = 0;
        while (indent < line.size() && (line[indent] == ' ' || line[indent] == '\t'))
            ++indent;
        const std::string_view code = line.substr(indent);
        if (code.starts_with('@')) {
            decorated = decorated || !code.starts_with("@pytest");
        } else if (code.starts_with("def ")) {
            functions.push_back(nameBefore(code.substr(4), '('));
            if (std::exchange(decorated, false))
                addTitle(titles, functions.back(), number);
        } else if (indent == 0 && boost::contains(code, "=")) {
            const std::string_view callee = nameBefore(code.substr(code.find('=') + 1), '(');
            if (std::find(functions.begin(), functions.end(), callee) != functions.end())
                addTitle(titles, nameBefore(nameBefore(code, '='), ':'), number);
        }
    }
    return titles;
}

Titles kernelsOf(const SourceFile& file) {
    if (!isSourcePath(file.path()) || !mayHoldKernel(file.path(), file.text()))
        return {};
    if (!isCppPath(file.path()))
        return possibleKernelsIn(file.text());
    Titles titles;
    for (const Kernel* kernel : file.code() ? file.code()->kernels() : std::vector<const Kernel*>())
        addTitle(titles, kernel->name, kernel->line);
    return titles;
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

} // namespace

Searchable::Searchable(SourcePtr source, const KernelRow* indexRow)
    : file(std::move(source)), row(indexRow), isPage(kshelf::isPage(file->path())),
      parts(isPage ? headingsOf(*file) : kernelsOf(*file)), folded(foldAscii(file->text())) {
    const std::string fileName = fs::path(file->path()).filename().string();
    const std::string& own = row != nullptr ? row->technique : isPage && !parts.empty() ? parts.front().text : fileName;
    for (const std::string& name : {own.empty() ? fileName : own, fs::path(fileName).stem().string(), fileName})
        addTitle(names, name, 1);
}

std::vector<SearchedFile> searchedFiles(const Snapshot& snapshot) {
    std::unordered_map<std::string_view, const KernelRow*> rows;
    for (const KernelRow& row : snapshot.rows())
        rows.emplace(row.path, &row);
    std::vector<SearchedFile> files;
    for (const std::string& path : snapshot.paths()) {
        const auto row = rows.find(path);
        if (isPage(path) ||
            isOneOf(extensionOf(path), {"py", "json", "txt", "sh", "ini", "yaml", "yml", "asc", "h", "cpp"}))
            files.push_back({path, row != rows.end() ? row->second : nullptr});
    }
    return files;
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

std::string foldAscii(std::string_view text) {
    constexpr std::size_t block = 32; // a fixed count is what lets the compiler use vector instructions
    std::string folded;
    folded.reserve(text.size() + block);
    folded.assign(text).append(block, ' ');
    char* bytes = folded.data();
    for (std::size_t start = 0; start < text.size(); start += block, bytes += block) {
        for (std::size_t at = 0; at < block; ++at)
            bytes[at] = static_cast<char>(bytes[at] + (bytes[at] >= 'A' && bytes[at] <= 'Z' ? 'a' - 'A' : 0));
    }
    folded.resize(text.size());
    return folded;
}

} // namespace kshelf
