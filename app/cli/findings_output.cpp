#include "app/cli/findings_output.h"

#include "app/cli/console.h"
#include "app/cli/sarif_output.h"
#include "core/base/files.h"
#include "core/base/lines.h"
#include "core/base/paths.h"

#include <boost/algorithm/string/join.hpp>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>

namespace kshelf::cli {
namespace {

Colour severityColour(Severity severity) {
    constexpr std::array colours{Colour::Red, Colour::Yellow, Colour::Blue};
    return colours.at(static_cast<std::size_t>(severity));
}

/// The line, cut to a terminal's width around the column, and carets under what is at fault.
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
    if (finding.column == 0)
        return;
    const int length = finding.end.line > finding.line    ? static_cast<int>(charactersAfter)
                       : finding.end.line == finding.line ? finding.end.column - finding.column
                                                          : 0;
    std::size_t end = caret;
    for (int i = 0; i < std::min<int>(length, charactersAfter) && end < line.size(); ++i)
        nextCharacter(line, end);
    const std::size_t width = displayWidth(shown(std::string(Span{caret, end}.in(line))));
    console.line({{"      | ", Colour::Dim},
                  std::string(displayWidth(before), ' '),
                  {std::string(std::max<std::size_t>(width, 1), '^'), severityColour(finding.severity)}});
}

std::string placeText(const std::string& path, Position at) {
    return placeOf(path, at.line) + (at.column > 0 ? ':' + std::to_string(at.column) : "");
}

void printAdvice(const Finding& finding, const std::string& prefix, Console& console) {
    for (const RelatedPlace& place : finding.related)
        console.line({{"      = note: ", Colour::Dim},
                      placeText(joinPath(prefix, place.path.empty() ? finding.path : place.path), place.range.begin),
                      ": ",
                      place.message});
    if (!finding.remedy.empty())
        console.line({{"      = help: ", Colour::Dim}, finding.remedy});
    if (finding.fix)
        console.line({{"      = fix: ", Colour::Dim}, finding.fix->title});
}

void printText(const Findings& findings, const std::string& folder, const std::string& prefix, const IsNew& isNew,
               Console& console) {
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
        console.line({{placeText(joinPath(prefix, finding.path), {finding.line, finding.column}) + ": ", Colour::Bold},
                      {severityName(finding.severity), severityColour(finding.severity)},
                      ": ",
                      finding.message,
                      {" [" + finding.rule + ']', Colour::Dim},
                      {isNew && isNew(finding) ? " (new)" : "", Colour::Bold}});
        if (finding.line > 0 && finding.line <= static_cast<int>(lines.size()))
            printSource(lines[finding.line - 1], finding, console);
        printAdvice(finding, prefix, console);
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

/// A finding about a whole file or line stands at its start.
Json withRange(Json json, Range range) {
    json["line"] = std::max(range.begin.line, 1);
    json["column"] = std::max(range.begin.column, 1);
    if (range.end.line > 0) {
        json["end_line"] = range.end.line;
        json["end_column"] = range.end.column;
    }
    return json;
}

Json findingJson(const Finding& finding, const IsNew& isNew) {
    Json json =
        withRange({{"rule", finding.rule}, {"severity", severityName(finding.severity)}, {"path", finding.path}},
                  {{finding.line, finding.column}, finding.end});
    json["message"] = finding.message;
    json["remedy"] = finding.remedy;
    for (const RelatedPlace& place : finding.related)
        json["related"].push_back(withRange(
            {{"path", place.path.empty() ? finding.path : place.path}, {"message", place.message}}, place.range));
    if (finding.fix) {
        json["fix"] = {{"title", finding.fix->title}, {"edits", Json::array()}};
        for (const TextEdit& edit : finding.fix->edits)
            json["fix"]["edits"].push_back(withRange({{"text", edit.text}}, edit.range));
    }
    if (isNew)
        json["new"] = isNew(finding);
    return json;
}

Json outcomeJson(const Outcome& outcome) {
    const std::string skipped = outcome.skipReason();
    return {{"rule", outcome.rule.name},
            {"result", verdictName(outcome.verdict())},
            {"examined", outcome.examined},
            {"baselined", outcome.baselined},
            {"skipped", skipped.empty() ? Json() : Json(skipped)}};
}

} // namespace

Exit printOutcomes(const Outcomes& outcomes, const std::string& folder, const Arguments& arguments, Console& console,
                   Json json, const IsNew& isNew) {
    const Findings findings = findingsOf(outcomes);
    // Editors and code scanners look for a path from the working folder.
    const std::string prefix = pathBelow(realPath("."), realPath(folder)).value_or("");
    if (arguments.format() == "json") {
        json["findings"] = Json::array();
        for (const Finding& finding : findings)
            json["findings"].push_back(findingJson(finding, isNew));
        json["rules"] = Json::array();
        for (const Outcome& outcome : outcomes)
            json["rules"].push_back(outcomeJson(outcome));
        console.document(formatJson(json));
    } else if (arguments.format() == "sarif") {
        const std::string root = realPath(prefix.empty() && !folder.empty() ? folder : ".");
        console.document(formatJson(sarifOf(outcomes, root, prefix, isNew)));
    } else {
        printText(findings, folder, prefix, isNew, console);
        printSkips(outcomes, console);
        console.line({summarise(outcomes)});
    }
    const auto firstError = std::ranges::find(findings, Severity::Error, &Finding::severity);
    if (firstError == findings.end())
        return Exit::Done;
    if (arguments.format() != "text")
        console.error(summarise(outcomes) + " The first error is in " + firstError->path);
    return Exit::Refused;
}

} // namespace kshelf::cli
