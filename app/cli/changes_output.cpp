#include "app/cli/changes_output.h"

#include "app/cli/console.h"

#include <boost/algorithm/string/join.hpp>
#include <nlohmann/json.hpp>

namespace kshelf::cli {
namespace {

using Part = CodeChange::Part;

constexpr std::array parts{Part::Kernel, Part::Driver, Part::Unsplit, Part::Record};

Json orNull(const std::string& text) {
    return text.empty() ? Json() : Json(text);
}

void printTable(const std::string& title, const std::vector<StyledLine>& rows, Console& console) {
    if (rows.empty())
        return;
    console.line({{title, Colour::Bold}});
    console.table(rows, "  ");
    console.line({});
}

void printDiffs(const std::vector<CodeChange>& code, Part part, Console& console) {
    bool isFirst = true;
    for (const CodeChange& change : code) {
        if (!change.diffs.contains(part) || change.status == CodeChange::Status::Added)
            continue;
        if (std::exchange(isFirst, false))
            console.line({{partTitle(part), Colour::Bold}});
        for (const std::string_view line : splitLines(change.diffs.at(part))) {
            const Colour colour = line.starts_with('+')   ? Colour::Green
                                  : line.starts_with('-') ? Colour::Red
                                                          : Colour::None;
            console.line({"  ", {std::string(line), colour}});
        }
        console.line({});
    }
}

} // namespace

Option baseOption() {
    return {"--base", "REF",
            "Also show what has changed since the merge base with REF, and apply the rules on changes"};
}

Json changesJson(const Changes& changes) {
    Json states = Json::array();
    for (const StateChange& each : changes.states)
        states.push_back({{"of", subjectName(each.of)},
                          {"path", each.path},
                          {"kernel", orNull(each.kernel)},
                          {"before", orNull(each.before)},
                          {"after", orNull(each.after)},
                          {"why", orNull(each.why)}});
    Json files = Json::array();
    for (const CodeChange& each : changes.code) {
        Json file{{"path", each.path},
                  {"old_path", orNull(each.oldPath)},
                  {"status", statusName(each.status)},
                  {"kernels", each.kernels}};
        for (const Part part : parts)
            file[partName(part) + std::string("_diff")] =
                each.diffs.contains(part) ? Json(each.diffs.at(part)) : Json();
        files.push_back(std::move(file));
    }
    Json coverage = Json::array();
    for (const CoverageChange& each : changes.coverage)
        coverage.push_back({{"change", each.isGain ? "gained" : "lost"},
                            {"subject", each.subject},
                            {"path", orNull(each.path)},
                            {"text", each.text}});
    return {{"base", changes.ref},
            {"commit", changes.commit},
            {"states", states},
            {"files", files},
            {"coverage", coverage},
            {"new_findings", changes.newFindings.size()},
            {"gone_findings", changes.mendedCount}};
}

void printChanges(const Changes& changes, Console& console) {
    std::vector<StyledLine> rows;
    rows.reserve(changes.states.size());
    for (const StateChange& each : changes.states)
        rows.push_back({each.describe(), each.subject()});
    printTable("States that moved", std::exchange(rows, {}), console);
    for (const CoverageChange& each : changes.coverage)
        rows.push_back({each.isGain ? Styled("gained", Colour::Green) : Styled("lost", Colour::Red),
                        each.subject + ": " + each.text});
    printTable("Coverage", std::exchange(rows, {}), console);
    for (const CodeChange& each : changes.code)
        rows.push_back({each.path + ": " + each.describe() +
                        (each.kernels.empty() ? "" : " (" + boost::join(each.kernels, ", ") + ')')});
    printTable("Files", rows, console);
    for (const Part part : parts)
        printDiffs(changes.code, part, console);
}

} // namespace kshelf::cli
