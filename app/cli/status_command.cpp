#include "app/cli/audit_options.h"
#include "app/cli/command.h"
#include "app/cli/console.h"
#include "app/cli/findings_output.h"
#include "app/cli/inputs.h"
#include "app/cli/json_output.h"
#include "core/deliver/workspace/status.h"

namespace kshelf::cli {
namespace {

Data operatorJson(const OperatorStatus& op) {
    const auto exported = [](const ExportStatus& each) {
        return Data::object()
            .set("path", each.path)
            .set("source", each.origin.source)
            .set("kernel", each.origin.kernel)
            .set("edited", each.edited)
            .set("upstream", sourceName(each.source))
            .set("diff", Data::textOrNull(each.diff));
    };
    const auto selection = [](const SelectionStatus& each) {
        return Data::object()
            .set("path", each.path)
            .set("valid", each.valid)
            .set("complete", each.complete)
            .set("fresh", each.fresh)
            .set("usage", each.usagePath.empty() ? "absent"
                          : each.usageHolds      ? "ok"
                                                 : "fail");
    };
    return Data::object()
        .set("name", Data::textOrNull(op.name))
        .set("exports", listOf(op.exports, exported))
        .set("selections", listOf(op.selections, selection))
        .set("wrappers", op.wrappers);
}

void printOperator(const OperatorStatus& op, bool withDiffs, Console& console) {
    console.line({{op.title(), Colour::Bold}});
    std::vector<StyledLine> rows;
    for (const ExportStatus& each : op.exports)
        rows.push_back({"export", each.path + ": " + each.describe()});
    for (const SelectionStatus& each : op.selections)
        rows.insert(rows.end(), {{"selection", each.path + ": " + each.describe()}, {"usage", each.describeUsage()}});
    if (op.selections.empty() && !op.name.empty())
        rows.push_back({"selection", "not written yet"});
    rows.push_back({"audit", op.describeAudit()});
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
    const auto snapshot = options ? openKnowledgeBase(arguments, console) : Failure(options.error());
    const auto status = snapshot ? statusOf(folder, *snapshot, *options) : Failure(snapshot.error());
    if (!status)
        return Failure(status.error());
    console.warnings((*snapshot)->findings());
    if (status->operators.empty())
        console.notice(folder + " has no operator under custom/, and no export.");
    for (const OperatorStatus& op : arguments.format() == "text" ? status->operators : std::vector<OperatorStatus>())
        printOperator(op, arguments.has("--diff"), console);
    return printOutcomes(status->outcomes, folder, arguments, console,
                         Data::object().set("operators", listOf(status->operators, operatorJson)));
}

} // namespace

Command statusCommand() {
    return {
        .name = "status",
        .summary = "Check a project's exports, selections, usage files and wrappers",
        .details =
            "They are compared with the knowledge base as it is today.\n\nExamples:\n  kshelf status my_project --diff",
        .options = {{.name = "WORKSPACE", .help = "The project that holds custom/", .required = true},
                    {"--diff", "", "Show how each export differs from its source"},
                    profileOption(),
                    platformOption()},
        .formats = findingFormats,
        .run = showStatus};
}

} // namespace kshelf::cli
