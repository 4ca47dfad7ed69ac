#include "app/cli/changes_output.h"
#include "app/cli/command.h"
#include "app/cli/console.h"
#include "app/cli/inputs.h"
#include "app/cli/platform_option.h"
#include "core/base/atomic_write.h"
#include "core/base/files.h"
#include "core/base/json.h"
#include "core/review/check.h"
#include "core/review/report.h"

#include <nlohmann/json.hpp>

namespace kshelf::cli {
namespace {

Result<Exit> writeReport(const Arguments& arguments, Console& console) {
    const std::string path = arguments.one("--to").value_or("");
    const bool exists = pathExists(path);
    if (path.empty() || isFolder(path))
        return badInput("--to takes the name of a file", path);
    if (exists && !arguments.has("--force"))
        return refusal("already exists; pass --force to replace it", path);
    const auto base = arguments.one("--base");
    const auto snapshot = base ? openOwnKnowledgeBase(arguments, console) : openKnowledgeBase(arguments, console);
    if (!snapshot)
        return Failure(snapshot.error());
    const auto platform = givenPlatform(arguments);
    auto outcomes = platform ? checkKnowledgeBase(**snapshot, {.platform = *platform}) : Failure(platform.error());
    if (!outcomes)
        return Failure(outcomes.error());
    const Catalogue catalogue = analysed(catalogueOf(*snapshot));
    const auto changes = base ? changesSince(*base, catalogue, *outcomes, {.platform = *platform}) : Changes();
    if (!changes)
        return Failure(changes.error());
    const Checkout checkout = checkoutOf(**snapshot);
    const std::string html = reportHtml(catalogue, *outcomes, checkout, base ? &*changes : nullptr);
    if (const auto written = exists ? replaceFile(path, html) : createFile(path, html); !written)
        return Failure(written.error());
    if (checkout.problem)
        console.warning(describe(checkout));
    if (arguments.format() == "json") {
        Json json{{"path", path},
                  {"commit", checkout.commit.empty() ? Json() : Json(checkout.commit)},
                  {"modified", checkout.problem ? Json() : Json(checkout.modified)},
                  {"git_error", checkout.problem ? Json(checkout.problem->cause) : Json()}};
        if (base)
            json["changes"] = changesJson(*changes);
        console.document(formatJson(json));
        return Exit::Done;
    }
    outcomes->insert(outcomes->end(), changes->outcomes.begin(), changes->outcomes.end());
    console.line({"Wrote ", {path, Colour::Bold}, ". ", summarise(*outcomes)});
    if (base)
        console.line({"Since ", changes->describeBase(), ": ", changes->summary()});
    return Exit::Done;
}

} // namespace

Command reportCommand() {
    return {.name = "report",
            .summary = "Write the evidence, records and findings as one HTML file",
            .details =
                "It exits with 0 whatever the findings are; `kshelf check` is the gate.\n\n"
                "Examples:\n  kshelf report --to evidence.html\n  kshelf report --base origin/main --to review.html",
            .options = {{.name = "--to", .value = "FILE", .help = "The HTML file to write", .required = true},
                        {"--force", "", "Replace that file if it exists"},
                        baseOption(),
                        platformOption()},
            .run = writeReport};
}

} // namespace kshelf::cli
