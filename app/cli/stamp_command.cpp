#include "app/cli/command.h"
#include "app/cli/console.h"
#include "app/cli/inputs.h"
#include "app/cli/json_output.h"
#include "core/base/files.h"
#include "core/base/paths.h"
#include "core/review/stamping.h"
#include "core/select/sample_ref.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace kshelf::cli {
namespace {

/// As any SAMPLE, and the stem of a cited golden too.
Result<std::string> pathOf(const std::string& name, const SnapshotPtr& snapshot) {
    const bool plainlyOnDisk = name.starts_with('/') || name.starts_with("./") || name.starts_with("../");
    if (!plainlyOnDisk && snapshot->has(joinPath("", name)))
        return joinPath("", name);
    if (isFile(name)) {
        const auto inside = pathBelow(snapshot->folder(), realPath(name));
        return inside ? Result<std::string>(*inside)
                      : refusal("lies outside the knowledge base, so no validated row cites it", name);
    }
    const auto sample = findSample(snapshot, name);
    if (sample)
        return sample->path();
    Strings cited = claimedFiles(*snapshot);
    std::erase_if(cited, [&](const std::string& path) { return fs::path(path).stem().string() != name; });
    const bool isAmbiguous = std::ranges::any_of(
        snapshot->rows(), [&](const KernelRow& row) { return fs::path(row.path).stem().string() == name; });
    return cited.size() == 1 && !isAmbiguous ? Result<std::string>(cited.front()) : Failure(sample.error());
}

Json stampJson(const StampPlan& plan) {
    return Json{{"path", plan.path},
                {"previous", stringOrNull(plan.recorded)},
                {"stamp", plan.actual},
                {"changed", !plan.changesNothing()}};
}

void warnOfOtherGaps(const std::vector<StampPlan>& plans, const Snapshot& before, Console& console) {
    const Snapshot after(before.folder());
    for (const KernelRow& row : after.rows()) {
        if (std::ranges::none_of(plans, [&](const StampPlan& plan) { return contains(row.citedFiles, plan.path); }))
            continue;
        if (const Evidence evidence = evidenceFor(after, row);
            row.claim == Claim::Validated && evidence.state != State::Validated)
            console.warning(row.path + " is still " + stateName(evidence.state) + ". " + evidence.why);
    }
}

Result<Exit> stampAll(const Arguments& arguments, Console& console) {
    const auto snapshot = openOwnKnowledgeBase(arguments, console);
    if (!snapshot)
        return Failure(snapshot.error());
    std::vector<StampPlan> plans;
    for (const std::string& name : arguments.all("SAMPLE")) {
        auto plan =
            pathOf(name, *snapshot).and_then([&](const std::string& path) { return planStamp(**snapshot, path); });
        if (!plan)
            return Failure(plan.error());
        if (std::ranges::none_of(plans, [&](const StampPlan& each) { return each.path == plan->path; }))
            plans.push_back(std::move(*plan));
    }
    if (!arguments.has("--revalidated"))
        return refusal("nothing was stamped. Pass --revalidated if you can say: \"" + stampStatement() + '"');
    if (const auto applied = applyStamps(plans); !applied)
        return Failure(applied.error());
    for (const StampPlan& plan : plans) {
        if (arguments.format() == "text")
            console.line({plan.changesNothing() ? "Already matches " : "Stamped ",
                          {plan.path, Colour::Bold},
                          {"  " + plan.actual, Colour::Dim}});
    }
    if (arguments.format() == "json")
        console.document(formatJson(Json{{"files", listOf(plans, stampJson)}}));
    warnOfOtherGaps(plans, **snapshot, console);
    return Exit::Done;
}

} // namespace

Command stampCommand() {
    return {.name = "stamp",
            .summary = "Record that these files were just re-validated",
            .details =
                "Only the stamp line changes: bring the record's date and result up to date yourself. If one of\n"
                "the files is refused, none is stamped.\n\n"
                "Examples:\n"
                "  kshelf stamp examples/samples/softmax/softmax_impl.py --revalidated",
            .options = {{.name = "SAMPLE",
                         .help = "A sample or a golden that a validated row cites",
                         .required = true,
                         .repeats = true},
                        {"--revalidated", "", stampStatement()}},
            .run = stampAll};
}

} // namespace kshelf::cli
