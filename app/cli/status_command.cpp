#include "app/cli/audit_options.h"
#include "app/cli/command.h"
#include "app/cli/console.h"
#include "app/cli/findings_output.h"
#include "app/cli/inputs.h"
#include "core/deliver/workspace/edit_notes.h"
#include "core/deliver/workspace/status.h"

#include <nlohmann/json.hpp>

namespace kshelf::cli {
namespace {

Json operatorJson(const OperatorStatus& op) {
    Json exports = Json::array();
    for (const ExportStatus& each : op.exports)
        exports.push_back({{"path", each.path},
                           {"source", each.origin.source},
                           {"kernel", each.origin.kernel},
                           {"edited", each.edited},
                           {"upstream", sourceName(each.source)},
                           {"sample", each.sourceId},
                           {"reason", each.whyUnknown.empty() ? Json() : Json(each.whyUnknown)},
                           {"diff", each.diff.empty() ? Json() : Json(each.diff)}});
    Json selections = Json::array();
    for (const SelectionStatus& each : op.selections) {
        const char* usage = !each.usageHolds ? "fail" : each.checked ? "ok" : "unknown";
        selections.push_back({{"path", each.path},
                              {"valid", each.checked ? Json(each.valid) : Json()},
                              {"complete", each.checked ? Json(each.complete) : Json()},
                              {"fresh", each.checked ? Json(each.fresh) : Json()},
                              {"usage", each.usagePath.empty() ? "absent" : usage}});
    }
    return {{"name", op.name.empty() ? Json() : Json(op.name)},
            {"exports", exports},
            {"selections", selections},
            {"wrappers", op.wrappers},
            {"open_todos", op.openTodos()}};
}

void printOperator(const OperatorStatus& op, bool withDiffs, Console& console) {
    console.line({{op.title(), Colour::Bold}});
    std::vector<StyledLine> rows;
    rows.reserve(op.exports.size());
    for (const ExportStatus& each : op.exports)
        rows.push_back({"export", each.path + ": " + each.describe()});
    for (const SelectionStatus& each : op.selections)
        rows.insert(rows.end(), {{"selection", each.path + ": " + each.describe()}, {"usage", each.describeUsage()}});
    if (op.selections.empty() && !op.name.empty())
        rows.push_back({"selection", op.isListed ? "not written yet" : "unknown: a folder could not be read"});
    rows.push_back({"audit", op.describeAudit()});
    rows.push_back({"TODOs", op.describeTodos()});
    console.table(rows, "  ");
    for (const ExportStatus& each : op.exports) {
        if (withDiffs && !each.diff.empty())
            console.line({"\n", each.diff});
    }
    console.line({});
}

Result<Exit> showStatus(const Arguments& arguments, Console& console) {
    const std::string folder = arguments.one("WORKSPACE").value_or("");
    const auto options = givenAuditOptions(arguments);
    const auto shelves = options ? openShelves(arguments, console) : Failure(options.error());
    const auto status = shelves ? statusOf(folder, *shelves, *options) : Failure(shelves.error());
    if (!status)
        return Failure(status.error());
    warnOfProblems(*shelves, console);
    if (status->operators.empty())
        console.notice(folder + " has no operator under custom/, and no export.");
    Json operators = Json::array();
    for (const OperatorStatus& op : status->operators) {
        operators.push_back(operatorJson(op));
        if (arguments.format() == "text")
            printOperator(op, arguments.has("--diff"), console);
    }
    return printOutcomes(arguments.format() == "text" ? withoutEditNotes(status->outcomes) : status->outcomes, folder,
                         arguments, console, {{"operators", operators}});
}

} // namespace

Command statusCommand() {
    return {
        .name = "status",
        .summary = "Check a project's exports, selections, usage files and wrappers",
        .details =
            "They are compared with the knowledge base as it is today. Repeat --kb for exports of other shelves.\n\nExamples:\n  kshelf status my_project --diff",
        .options = {{.name = "WORKSPACE", .help = "The project that holds custom/", .required = true},
                    {"--diff", "", "Show how each export differs from its source"},
                    profileOption(),
                    platformOption()},
        .formats = findingFormats,
        .takesShelves = true,
        .run = showStatus};
}

} // namespace kshelf::cli
