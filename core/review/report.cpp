#include "core/review/report.h"

#include "core/base/files.h"
#include "core/base/phrase.h"
#include "core/base/version.h"
#include "core/kb/locate.h"
#include "core/review/report/html.h"
#include "core/review/report/sections.h"
#include "core/select/selection.h"

#include <QDate>

namespace kshelf {
namespace {

using namespace report;

struct Section {
    const char* id;
    std::string title;
    std::string html;
};

/// As `kshelf check` would exit.
std::string verdictHtml(const Outcomes& outcomes, const Findings& findings) {
    const bool fails = countOf(findings, Severity::Error) > 0;
    const bool warns = countOf(findings, Severity::Warning) > 0;
    const std::string verdict = fails   ? phrase("Verdict: the check fails")
                                : warns ? phrase("Verdict: the check passes, with warnings")
                                        : phrase("Verdict: the check passes");
    return element("div", element("b", words(verdict)) + element("p", words(summarise(outcomes))),
                   fails   ? "verdict fail"
                   : warns ? "verdict warning"
                           : "verdict ok");
}

std::string originHtml(const Catalogue& catalogue, const Checkout& checkout, const Changes* changes) {
    std::string facts =
        fact(phrase("Samples"), words(summarise(catalogue))) + fact(phrase("Examined"), words(describe(checkout)));
    if (changes != nullptr)
        facts +=
            fact(phrase("Base"), words(changes->describeBase())) + fact(phrase("Changes"), words(changes->summary()));
    facts += fact(
        phrase("Made"),
        words(fmt::format("{}, Kernel Shelf {}", QDate::currentDate().toString(Qt::ISODate).toStdString(), version())));
    return element("dl", facts) + (catalogue.snapshot->isDemo() ? element("p", words(demoNotice()), "caution") : "") +
           element("p", words(phrase("This report compares records with files. Nothing was run to make it.")),
                   "legend");
}

} // namespace

std::string reportHtml(const Catalogue& catalogue, Outcomes outcomes, const Checkout& checkout,
                       const Changes* changes) {
    const Snapshot& snapshot = *catalogue.snapshot;
    std::vector<Section> sections;
    if (changes != nullptr) {
        outcomes.insert(outcomes.end(), changes->outcomes.begin(), changes->outcomes.end());
        sections.push_back({"changes", phrase("Changes"), changesHtml(*changes)});
    }
    const Findings findings = findingsOf(outcomes);
    sections.push_back({"samples", phrase("Samples"), samplesHtml(catalogue)});
    sections.push_back(
        {"findings", phrase("Findings"),
         findings.empty() ? element("p", words(phrase("The rules that ran found nothing."))) : findingsHtml(findings)});
    sections.push_back({"matrix", phrase("Evidence by topology and dtype"), matrixHtml(catalogue)});
    sections.push_back({"patterns", phrase("Patterns and their records"), patternsHtml(snapshot)});
    sections.push_back({"rules", phrase("Rules"), rulesHtml(outcomes)});
    std::string contents = element("b", words(phrase("Contents")));
    std::string rest;
    for (const Section& section : sections) {
        contents += fmt::format("<a href=\"#{}\">{}</a>\n", section.id, words(section.title));
        rest += fmt::format("<section id=\"{}\">{}{}</section>\n", section.id, element("h2", words(section.title)),
                            section.html.empty() ? element("p", words(phrase("None"))) : section.html);
    }
    const std::string title = words(phrase("Evidence report: {}", snapshot.name()));
    return "<!doctype html>\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width\">\n"
           "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n" +
           element("title", title) + element("style", resourceText("templates/report.css")) +
           element("body", element("h1", title) + verdictHtml(outcomes, findings) +
                               originHtml(catalogue, checkout, changes) + element("nav", contents) + rest);
}

} // namespace kshelf
