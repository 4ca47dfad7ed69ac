#include "core/base/phrase.h"
#include "core/review/report/html.h"
#include "core/review/report/sections.h"

#include <boost/algorithm/string/join.hpp>

namespace kshelf::report {
namespace {

using Part = CodeChange::Part;

std::string titled(const std::string& title, const std::string& html) {
    return html.empty() ? html : element("h3", words(title), "part") + html;
}

std::string stateBadge(const std::string& name) {
    return name.empty() ? badge("absent", phrase("absent")) : badge(name, name);
}

std::string statesHtml(const std::vector<StateChange>& states) {
    std::string rows;
    for (const StateChange& each : states)
        rows += rowOf({stateBadge(each.before) + " → " + stateBadge(each.after),
                       code(each.subject()) + element("small", prose(each.why))});
    return rows.empty() ? rows : table({}, rows);
}

std::string coverageChangesHtml(const std::vector<CoverageChange>& coverage) {
    std::string rows;
    for (const CoverageChange& each : coverage)
        rows += rowOf({each.isGain ? badge("ok", phrase("Gained")) : badge("fail", phrase("Lost")),
                       code(each.subject) + element("small", prose(each.text))});
    return rows.empty() ? rows : table({}, rows);
}

std::string diffHtml(const std::string& diff) {
    std::string html;
    // The first two lines name the file.
    for (const std::string_view line : splitLines(std::string_view(diff).substr(diff.find("\n@@") + 1)))
        html += fmt::format("<{0}>{1}</{0}>",
                            line.starts_with('+')   ? "ins"
                            : line.starts_with('-') ? "del"
                            : line.starts_with('@') ? "small"
                                                    : "span",
                            words(line) + '\n');
    return element("pre", html);
}

std::string diffsHtml(const std::vector<CodeChange>& changes, Part part) {
    std::string html;
    for (const CodeChange& change : changes) {
        if (!change.diffs.contains(part))
            continue;
        const std::string kernels = part == Part::Kernel ? boost::join(change.kernels, ", ") : "";
        const std::string title =
            code(change.path) + ' ' + words(change.describe() + (kernels.empty() ? "" : ": " + kernels));
        html += fmt::format("<details{}>{}{}</details>\n", change.status == CodeChange::Status::Added ? "" : " open",
                            element("summary", title), diffHtml(change.diffs.at(part)));
    }
    return html;
}

} // namespace

std::string changesHtml(const Changes& changes) {
    std::string html = element("p", words(changes.summary())) +
                       titled(phrase("New findings"), findingsHtml(changes.newFindings)) +
                       titled(phrase("States that moved"), statesHtml(changes.states)) +
                       titled(phrase("Coverage gained and lost"), coverageChangesHtml(changes.coverage));
    for (const Part part : {Part::Kernel, Part::Driver, Part::Unsplit, Part::Record})
        html += titled(partTitle(part), diffsHtml(changes.code, part));
    std::string moved;
    for (const CodeChange& change : changes.code) {
        if (change.diffs.empty())
            moved += element("p", code(change.path) + ' ' + words(change.describe()));
    }
    return html + titled(phrase("Other files"), moved);
}

} // namespace kshelf::report
