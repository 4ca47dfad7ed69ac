#include "core/base/phrase.h"
#include "core/review/matrix.h"
#include "core/review/report/html.h"
#include "core/review/report/sections.h"

#include <algorithm>

namespace kshelf::report {
namespace {

std::string recordHtml(const PatternRecord& record) {
    return fact(phrase("Target"), prose(record.target)) + fact(phrase("Scope"), prose(record.scope)) +
           fact(phrase("Result"), prose(record.result)) + fact(phrase("Excludes"), prose(record.exclusions));
}

} // namespace

std::string matrixHtml(const Catalogue& catalogue) {
    using Level = MatrixCell::Level;
    const EvidenceMatrix matrix = evidenceMatrix(catalogue);
    std::string rows;
    for (const EvidenceMatrix::Row& row : matrix.rows) {
        std::string cells = element("th", words(row.topology));
        for (const MatrixCell& cell : row.cells)
            cells += element("td", element("b", words(cell.headline())) + element("small", words(cell.remainder())),
                             levelName(cell.level()));
        rows += element("tr", cells);
    }
    std::string legend;
    for (const Level level : {Level::Validated, Level::Claimed, Level::Study, Level::Uncovered})
        legend += element("li", prose(levelMeaning(level)));
    Strings headings = matrix.dtypes;
    headings.insert(headings.begin(), phrase("Topology"));
    return table(headings, rows, "matrix") + element("ul", legend, "legend");
}

std::string findingsHtml(Findings findings) {
    std::ranges::stable_sort(findings, {}, &Finding::severity);
    std::string rows;
    for (const Finding& finding : findings) {
        std::string html = code(placeOf(finding.path, finding.line)) + element("p", prose(finding.message));
        for (const RelatedPlace& place : finding.related)
            html += element("small", code(placeOf(place.path, place.range.begin.line)) + ' ' + prose(place.message));
        rows += rowOf(
            {badge(severityName(finding.severity), finding.rule), html + element("small", prose(finding.remedy))});
    }
    return rows.empty() ? rows : table({phrase("Rule"), phrase("Finding")}, rows);
}

std::string rulesHtml(const Outcomes& outcomes) {
    std::string rows;
    for (const Outcome& outcome : outcomes)
        rows +=
            rowOf({element("code", words(outcome.rule.name)),
                   badge(verdictName(outcome.verdict()), verdictTitle(outcome.verdict())), prose(outcome.account())});
    return table({phrase("Rule"), phrase("Result"), phrase("Examined")}, rows, "rules");
}

std::string patternsHtml(const Snapshot& snapshot) {
    std::string html;
    for (const Pattern& pattern : snapshot.patterns()) {
        std::string facts = fact(phrase("Index"), prose(pattern.validationText));
        for (const PatternRecord* record : snapshot.recordsOf(pattern))
            facts += recordHtml(*record);
        if (snapshot.recordsOf(pattern).empty())
            facts += fact(phrase("Record"), words(phrase("None")));
        html += element("article",
                        element("h3", words(pattern.name) + ' ' +
                                          badge(patternLevelName(pattern.level), patternLevelTitle(pattern.level))) +
                            element("dl", facts));
    }
    for (const PatternRecord& record : snapshot.records()) {
        if (record.patternPath.empty())
            html += element("article",
                            element("h3", words(record.name) + ' ' + badge("warning", phrase("Names no pattern"))) +
                                element("dl", recordHtml(record)));
    }
    return html;
}

} // namespace kshelf::report
