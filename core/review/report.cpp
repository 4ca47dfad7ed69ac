#include "core/review/report.h"

#include "core/base/files.h"
#include "core/base/paths.h"
#include "core/base/phrase.h"
#include "core/base/version.h"
#include "core/kb/locate.h"
#include "core/review/matrix.h"
#include "core/select/selection.h"

#include <QDate>

#include <boost/algorithm/string/join.hpp>

namespace kshelf {
namespace {

std::string words(std::string_view text) {
    return escapedHtml(printable(text));
}

/// `html` is already escaped.
std::string element(const char* tag, const std::string& html, std::string_view kind = {}) {
    return fmt::format("<{0}{1}>{2}</{0}>\n", tag, kind.empty() ? "" : fmt::format(" class=\"{}\"", kind), html);
}

std::string badge(std::string_view kind, const std::string& title) {
    return fmt::format(R"(<span class="badge {}">{}</span>)", kind, words(title));
}

std::string table(const Strings& headings, const std::string& rows, std::string_view kind = {}) {
    std::string head;
    for (const std::string& heading : headings)
        head += element("th", words(heading));
    return element("table", element("thead", element("tr", head)) + rows, kind);
}

std::string rowOf(const Strings& cells) {
    std::string html;
    for (const std::string& cell : cells)
        html += element("td", cell);
    return element("tr", html);
}

std::string fact(const std::string& label, const std::string& html) {
    return html.empty() ? html : element("dt", words(label)) + element("dd", html);
}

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
        legend += element("li", words(levelMeaning(level)));
    Strings headings = matrix.dtypes;
    headings.insert(headings.begin(), phrase("Topology"));
    return table(headings, rows, "matrix") + element("ul", legend, "legend");
}

std::string findingsHtml(const Outcomes& outcomes) {
    Findings findings = findingsOf(outcomes);
    std::stable_sort(findings.begin(), findings.end(),
                     [](const Finding& a, const Finding& b) { return a.severity < b.severity; });
    std::string rows;
    for (const Finding& finding : findings)
        rows += rowOf({badge(severityName(finding.severity), finding.rule),
                       element("code", words(placeOf(finding.path, finding.line))) +
                           element("p", words(finding.message)) + element("small", words(finding.remedy))});
    return rows.empty() ? element("p", words(phrase("The rules that ran found nothing.")))
                        : table({phrase("Rule"), phrase("Finding")}, rows);
}

std::string rulesHtml(const Outcomes& outcomes) {
    std::string rows;
    for (const Outcome& outcome : outcomes)
        rows +=
            rowOf({element("code", words(outcome.rule.name)),
                   badge(verdictName(outcome.verdict()), verdictTitle(outcome.verdict())), words(outcome.account())});
    return table({phrase("Rule"), phrase("Result"), phrase("Examined")}, rows, "rules");
}

std::string sampleHtml(const Sample& sample) {
    const Evidence& evidence = sample.evidence;
    Strings topologies;
    for (const TopologyMatch& match : sample.topologies)
        topologies.push_back(match.label());
    std::string facts = fact(phrase("File"), element("code", words(sample.path()))) +
                        fact(phrase("Dtype"), words(boost::join(sample.dtypes, ", "))) +
                        fact(phrase("Topologies"), words(boost::join(topologies, ", ")));
    std::string kernels;
    for (const Kernel* kernel : sample.kernels) {
        const Standing standing = standingOf(evidence, kernel);
        kernels += element(
            "p", element("code", words(kernel->name)) +
                     (standing.state == evidence.state
                          ? ""
                          : badge(stateName(standing.state), stateTitle(standing.state)) + ' ' + words(standing.why)));
    }
    facts += fact(phrase("Kernels"), kernels);
    if (const auto& record = sample.source->header().record) {
        const auto orUnknown = [](const std::string& value) {
            return words(value.empty() ? phrase("Not recorded") : value);
        };
        facts += fact(phrase("Target"), orUnknown(record->target)) + fact(phrase("Date"), orUnknown(record->date)) +
                 fact(phrase("SDK version"), words(describeSdk(*record))) +
                 fact(phrase("Record"), element("blockquote", words(record->text)));
    }
    std::string stamps;
    for (const SourcePtr& file : evidence.files) {
        const Stamp& stamp = file->stamp();
        stamps += element("p", words(fs::path(file->path()).filename().string() + ": " + describeHash(*file)));
        if (!stamp.recorded.empty())
            stamps += element("small", words(phrase("recorded")) + ' ' + element("code", stamp.recorded));
        if (stamp.state == HashState::Mismatch)
            stamps += element("small", words(phrase("actual")) + ' ' + element("code", stamp.actual));
    }
    facts += fact(phrase("Stamps"), stamps);
    std::string cautions;
    for (const std::string& caution : evidence.cautions)
        cautions += element("p", words(caution), "caution");
    return element("article", element("h3", words(sample.technique) + ' ' +
                                                badge(stateName(evidence.state), stateTitle(evidence.state))) +
                                  element("p", words(evidence.why)) + cautions + element("dl", facts));
}

std::string recordHtml(const PatternRecord& record) {
    return fact(phrase("Target"), words(record.target)) + fact(phrase("Scope"), words(record.scope)) +
           fact(phrase("Result"), words(record.result)) + fact(phrase("Excludes"), words(record.exclusions));
}

std::string patternsHtml(const Snapshot& snapshot) {
    std::string html;
    for (const Pattern& pattern : snapshot.patterns()) {
        std::string facts = fact(phrase("Index"), words(pattern.validationText));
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

} // namespace

std::string reportHtml(const Catalogue& catalogue, const Outcomes& outcomes, const Checkout& checkout) {
    const Snapshot& snapshot = *catalogue.snapshot;
    std::string samples;
    for (const Sample& sample : catalogue.samples)
        samples += sampleHtml(sample);
    const std::string title = words(phrase("Evidence report: {}", snapshot.name()));
    std::string body =
        element("h1", title) +
        element("dl",
                fact(phrase("Examined"), words(describe(checkout))) +
                    fact(phrase("Samples"), words(summarise(catalogue))) +
                    fact(phrase("Findings"), words(summarise(outcomes))) +
                    fact(phrase("Made"),
                         words(fmt::format("{}, Kernel Shelf {}",
                                           QDate::currentDate().toString(Qt::ISODate).toStdString(), version()))));
    if (snapshot.isDemo())
        body += element("p", words(demoNotice()), "caution");
    body +=
        element("p", words(phrase("This report compares records with files. Nothing was run to make it.")), "legend");
    for (const auto& [heading, html] : {std::pair{phrase("Evidence by topology and dtype"), matrixHtml(catalogue)},
                                        {phrase("Findings"), findingsHtml(outcomes)},
                                        {phrase("Samples"), samples},
                                        {phrase("Patterns and their records"), patternsHtml(snapshot)},
                                        {phrase("Rules"), rulesHtml(outcomes)}})
        body += element("h2", words(heading)) + (html.empty() ? element("p", words(phrase("None"))) : html);
    return "<!doctype html>\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width\">\n"
           "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n" +
           element("title", title) + element("style", resourceText("templates/report.css")) + element("body", body);
}

} // namespace kshelf
