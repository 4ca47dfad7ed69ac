#include "core/base/paths.h"
#include "core/base/phrase.h"
#include "core/evidence/coverage.h"
#include "core/review/report/html.h"
#include "core/review/report/sections.h"

#include <boost/algorithm/string/join.hpp>

namespace kshelf::report {
namespace {

std::string stateHtml(const Evidence& evidence) {
    std::string html = badge(stateName(evidence.state), stateTitle(evidence.state));
    for (const std::string& reservation : evidence.reservations())
        html += ' ' + badge("warning", reservation);
    return html;
}

std::string paragraphs(const Strings& texts, std::string_view kind = {}) {
    std::string html;
    for (const std::string& text : texts)
        html += element("p", prose(text), kind);
    return html;
}

std::string coverageHtml(const Evidence& evidence) {
    std::string rows;
    for (const CoverageRow& row : coverageRows(evidence)) {
        std::string facts;
        for (const CoverageRow::Fact& each : row.facts)
            facts += fact(each.label, paragraphs(each.lines));
        const std::string why = row.evidence->state != evidence.state ? element("p", prose(row.evidence->why)) : "";
        rows += rowOf(
            {element("p", code(row.evidence->kernel->name)) + badge(row.isCovered() ? "ok" : "study", row.verdict),
             why + element("dl", facts) + paragraphs(row.cautions, "caution")});
    }
    return rows.empty() ? rows : table({phrase("Kernel"), phrase("What the evidence covers")}, rows, "coverage");
}

std::string stampsHtml(const Evidence& evidence) {
    std::string html;
    for (const SourcePtr& file : evidence.files) {
        const Stamp& stamp = file->stamp();
        html += element("p", words(fs::path(file->path()).filename().string() + ": " + describeHash(*file)));
        if (!stamp.recorded.empty())
            html += element("small", words(phrase("recorded")) + ' ' + code(stamp.recorded));
        if (stamp.state == HashState::Mismatch)
            html += element("small", words(phrase("actual")) + ' ' + code(stamp.actual));
    }
    return html;
}

std::string sampleHtml(const Sample& sample, const std::string& id) {
    const Evidence& evidence = sample.evidence;
    Strings topologies;
    for (const TopologyMatch& match : sample.topologies)
        topologies.push_back(match.label());
    std::string facts = fact(phrase("File"), code(sample.path())) +
                        fact(phrase("Dtype"), words(boost::join(sample.dtypes, ", "))) +
                        fact(phrase("Topologies"), words(boost::join(topologies, ", ")));
    if (const auto& record = sample.source->header().record) {
        const auto orUnknown = [](const std::string& value) {
            return words(value.empty() ? phrase("Not recorded") : value);
        };
        facts += fact(phrase("Target"), orUnknown(record->target)) + fact(phrase("Date"), orUnknown(record->date)) +
                 fact(phrase("SDK version"), words(describeSdk(*record))) +
                 fact(phrase("Record"), element("blockquote", prose(record->text)));
    }
    facts += fact(phrase("Stamps"), stampsHtml(evidence));
    return fmt::format("<article id=\"{}\">{}</article>\n", id,
                       element("h3", element("span", prose(sample.technique)) + element("span", stateHtml(evidence))) +
                           element("p", prose(evidence.why)) + paragraphs(evidence.cautions, "caution") +
                           element("dl", facts) + coverageHtml(evidence));
}

} // namespace

std::string samplesHtml(const Catalogue& catalogue) {
    std::string rows;
    std::string articles;
    for (std::size_t i = 0; i < catalogue.samples.size(); ++i) {
        const Sample& sample = catalogue.samples[i];
        const std::string id = fmt::format("sample-{}", i + 1);
        rows += rowOf({fmt::format("<a href=\"#{}\">{}</a>", id,
                                   prose(sample.technique.empty() ? sample.path() : sample.technique)),
                       words(boost::join(sample.dtypes, ", ")),
                       words(sample.source->header().record.value_or(Record()).date), stateHtml(sample.evidence)});
        articles += sampleHtml(sample, id);
    }
    return rows.empty()
               ? rows
               : table({phrase("Technique"), phrase("Dtype"), phrase("Date"), phrase("State")}, rows, "samples") +
                     articles;
}

} // namespace kshelf::report
