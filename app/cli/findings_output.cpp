#include "app/cli/findings_output.h"

#include "app/cli/console.h"
#include "app/cli/json_output.h"
#include "app/cli/sarif_output.h"
#include "core/base/files.h"
#include "core/base/lines.h"
#include "core/base/paths.h"

#include <boost/algorithm/string/join.hpp>
#include <fmt/core.h>

#include <array>

namespace kshelf::cli {
namespace {

Colour colourOf(Severity severity) {
    constexpr std::array colours{Colour::Red, Colour::Yellow, Colour::Blue};
    return colours.at(static_cast<std::size_t>(severity));
}

/// The line, cut to a terminal's width around the column, and a caret under that column.
void printSource(std::string_view line, const Finding& finding, Console& console) {
    constexpr int charactersBefore = 70;
    constexpr std::size_t charactersAfter = 70;
    constexpr int furthestColumn = 2'000; // a generated line can hold thousands of findings, each a long walk away
    if (finding.column > furthestColumn)
        return;
    std::size_t start = 0;
    std::size_t caret = 0;
    for (int column = 1; column < finding.column && caret < line.size(); ++column) {
        nextCharacter(line, caret);
        if (column > charactersBefore)
            nextCharacter(line, start);
    }
    const auto shown = [](std::string text) {
        std::replace(text.begin(), text.end(), '\t', ' ');
        return printable(text);
    };
    const std::string before = shown((start > 0 ? "…" : "") + std::string(Span{start, caret}.in(line)));
    console.line({{fmt::format("{:5} | ", finding.line), Colour::Dim},
                  before,
                  shown(shorten(line.substr(caret), caret == 0 ? 2 * charactersAfter : charactersAfter))});
    if (finding.column > 0)
        console.line(
            {{"      | ", Colour::Dim}, std::string(displayWidth(before), ' '), {"^", colourOf(finding.severity)}});
}

void printText(const Findings& findings, const std::string& folder, const std::string& prefix, Console& console) {
    std::string text;
    std::vector<std::string_view> lines;
    for (std::size_t i = 0; i < findings.size(); ++i) {
        const Finding& finding = findings[i];
        if (i == 0 || finding.path != findings[i - 1].path)
            lines.clear();
        if (lines.empty() && finding.line > 0) {
            text = readText(joinPath(folder, finding.path), finding.path).value_or(DecodedText()).text;
            lines = splitLines(text);
        }
        const std::string place = placeOf(joinPath(prefix, finding.path), finding.line) +
                                  (finding.column > 0 ? ':' + std::to_string(finding.column) : "");
        console.line({{place + ": ", Colour::Bold},
                      {severityName(finding.severity), colourOf(finding.severity)},
                      ": ",
                      finding.message,
                      {" [" + finding.rule + ']', Colour::Dim}});
        if (finding.line > 0 && finding.line <= static_cast<int>(lines.size()))
            printSource(lines[finding.line - 1], finding, console);
        if (!finding.remedy.empty())
            console.line({{"      = help: ", Colour::Dim}, finding.remedy});
        console.line({});
    }
}

void printSkips(const Outcomes& outcomes, Console& console) {
    std::map<std::string, Strings> rulesByReason;
    for (const Outcome& outcome : outcomes) {
        if (outcome.verdict() == Verdict::Skip || !outcome.skipped.empty())
            rulesByReason[outcome.skipReason()].push_back(outcome.rule.name +
                                                          (outcome.verdict() == Verdict::Skip ? "" : " (in part)"));
    }
    for (const auto& [reason, rules] : rulesByReason)
        console.line({{"skip: ", Colour::Dim}, boost::join(rules, ", "), ": ", reason});
}

Data findingJson(const Finding& finding) {
    // A finding about a whole file or line stands at its start.
    return Data::object()
        .set("rule", finding.rule)
        .set("severity", severityName(finding.severity))
        .set("path", finding.path)
        .set("line", std::max(finding.line, 1))
        .set("column", std::max(finding.column, 1))
        .set("message", finding.message)
        .set("remedy", finding.remedy);
}

Data outcomeJson(const Outcome& outcome) {
    return Data::object()
        .set("rule", outcome.rule.name)
        .set("result", verdictName(outcome.verdict()))
        .set("examined", outcome.examined)
        .set("baselined", outcome.baselined)
        .set("skipped", Data::textOrNull(outcome.skipReason()));
}

} // namespace

Exit printOutcomes(const Outcomes& outcomes, const std::string& folder, const Arguments& arguments, Console& console,
                   Data json) {
    const Findings findings = findingsOf(outcomes);
    // Editors and code scanners look for a path from the working folder.
    const std::string prefix = pathBelow(realPath("."), realPath(folder)).value_or("");
    if (arguments.format() == "json") {
        console.document(
            json.set("findings", listOf(findings, findingJson)).set("rules", listOf(outcomes, outcomeJson)).toJson());
    } else if (arguments.format() == "sarif") {
        console.document(
            sarifOf(outcomes, prefix.empty() ? realPath(folder.empty() ? "." : folder) : realPath("."), prefix)
                .toJson());
    } else {
        printText(findings, folder, prefix, console);
        printSkips(outcomes, console);
        console.line({summarise(outcomes)});
    }
    const auto firstError = std::find_if(findings.begin(), findings.end(),
                                         [](const Finding& each) { return each.severity == Severity::Error; });
    if (firstError == findings.end())
        return Exit::Done;
    if (arguments.format() != "text")
        console.error(summarise(outcomes) + " The first error is in " + firstError->path);
    return Exit::Refused;
}

} // namespace kshelf::cli
