#include "core/base/paths.h"
#include "core/base/phrase.h"
#include "core/base/regex.h"
#include "core/kb/claims.h"
#include "core/kb/index_table.h"
#include "core/kb/indexes.h"
#include "core/markdown/link_target.h"

#include <algorithm>

namespace kshelf {
namespace {

PatternLevel levelOf(const std::string& prose) {
    static const Regex restriction(
        R"((?i)\b(?:only|for|except|excluding|but|not|never|limited|restricted|when|with|without|partial(?:ly)?|partly|conceptual|unvalidated)\b|;)");
    const Strings words = wordsOf(prose);
    if (words.empty() || !claimsValidation(prose))
        return PatternLevel::Conceptual;
    if (words.front() == "validated")
        return restriction.finds(prose) ? PatternLevel::Partial : PatternLevel::Validated;
    return isOneOf(words.front(), {"partial", "partially", "partly"}) ? PatternLevel::Partial
                                                                      : PatternLevel::Conceptual;
}

/// The one pattern whose file name holds every word of the record's name.
std::string patternNamed(const std::string& name, const std::vector<Pattern>& patterns) {
    const Strings wanted = wordsOf(name);
    Strings paths;
    for (const Pattern& pattern : patterns) {
        const Strings words = wordsOf(fs::path(pattern.path).stem().string());
        if (words == wanted)
            return pattern.path;
        if (!wanted.empty() &&
            std::ranges::all_of(wanted, [&](const std::string& word) { return contains(words, word); }))
            appendOnce(paths, pattern.path);
    }
    return paths.size() == 1 ? paths.front() : std::string();
}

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
        {"Pattern", {"pattern"}, true}, {"Use when", {"when", "use"}}, {"Validation", {"validation"}}};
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
                            .level = row.wellFormed ? levelOf(row.cells[2].text) : PatternLevel::Conceptual});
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
    std::vector<PatternRecord> records;
    for (const IndexRow& row : readIndexRows(file, columns, findings)) {
        records.push_back({row.line, row.cells[0].text, row.cells[1].text, row.cells[2].text, row.cells[3].text,
                           row.cells[4].text, patternNamed(row.cells[0].text, patterns)});
    }
    return records;
}

} // namespace kshelf
