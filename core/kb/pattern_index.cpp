#include "core/base/paths.h"
#include "core/base/phrase.h"
#include "core/kb/claims.h"
#include "core/kb/index_table.h"
#include "core/kb/indexes.h"
#include "core/markdown/link_target.h"

#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>
#include <map>
#include <set>

namespace kshelf {
namespace {

bool linksToPage(const markdown::Cell& cell) {
    return !cell.links.empty() && cell.links.front().text == cell.text && cell.links.front().target.ends_with(".md") &&
           !boost::contains(cell.links.front().target, "/");
}

/// Finds the one pattern whose file name holds every word of a record's name.
class PatternFinder final {
public:
    explicit PatternFinder(const std::vector<Pattern>& patterns) {
        for (const Pattern& pattern : patterns) {
            const Strings words = wordsOf(fs::path(pattern.path).stem().string());
            m_byName.emplace(words, pattern.path);
            for (const std::string& word : words)
                m_byWord[word].insert(pattern.path);
        }
    }

    /// Empty if there is none, or several.
    std::string pathOf(const std::string& name) {
        const Strings words = wordsOf(name);
        if (const auto exact = m_byName.find(words); exact != m_byName.end() || words.empty())
            return words.empty() ? std::string() : exact->second;
        const std::string rarest = std::ranges::min(words, {}, [&](const auto& word) { return m_byWord[word].size(); });
        Strings paths;
        std::ranges::copy_if(m_byWord[rarest], std::back_inserter(paths), [&](const std::string& path) {
            return std::ranges::all_of(words, [&](const std::string& word) { return m_byWord[word].contains(path); });
        });
        return paths.size() == 1 ? paths.front() : std::string();
    }

private:
    std::map<Strings, std::string> m_byName;
    std::map<std::string, std::set<std::string>> m_byWord;
};

} // namespace

const char* patternLevelName(PatternLevel level) {
    return level == PatternLevel::Validated ? "validated" : level == PatternLevel::Partial ? "partial" : "conceptual";
}

std::string patternLevelTitle(PatternLevel level) {
    return level == PatternLevel::Validated ? phrase("Validated")
           : level == PatternLevel::Partial ? phrase("Partial")
                                            : phrase("Conceptual");
}

std::vector<Pattern> readPatternIndex(const SourceFile& file, Findings& findings) {
    static const std::vector<Column> columns{
        {"Pattern", {"pattern"}, true, linksToPage}, {"Use when", {"when", "use"}}, {"Validation", {"validation"}}};
    std::vector<Pattern> patterns;
    for (const IndexRow& row : readIndexRows(file, columns, findings)) {
        const markdown::Cell& page = row.cells[0];
        const std::string target = !page.links.empty()          ? page.links.front().target
                                   : page.text.ends_with(".md") ? page.text
                                                                : "";
        patterns.push_back({.line = row.line,
                            .name = page.text,
                            .path = target.empty() ? target : markdown::resolveLink(file.path(), target).path,
                            .isLink = !page.links.empty(),
                            .useWhen = row.cells[1].text,
                            .validationText = row.cells[2].text,
                            // A cell that was cut short may have lost its restriction.
                            .level = row.wellFormed ? levelOfCell(row.cells[2].text) : PatternLevel::Conceptual});
    }
    return patterns;
}

std::vector<PatternRecord> readValidationRecords(const SourceFile& file, const std::vector<Pattern>& patterns,
                                                 Findings& findings) {
    static const std::vector<Column> columns{{"Pattern", {"pattern"}, true},
                                             {"Recorded target", {"target"}},
                                             {"Validated scope", {"scope"}},
                                             {"Recorded result", {"result"}},
                                             {"Explicit exclusions", {"exclusion"}}};
    PatternFinder finder(patterns);
    std::vector<PatternRecord> records;
    for (const IndexRow& row : readIndexRows(file, columns, findings)) {
        records.push_back({row.line, row.cells[0].text, row.cells[1].text, row.cells[2].text, row.cells[3].text,
                           row.cells[4].text, finder.pathOf(row.cells[0].text)});
    }
    return records;
}

} // namespace kshelf
