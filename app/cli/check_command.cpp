#include "app/cli/command.h"
#include "app/cli/console.h"
#include "app/cli/findings_output.h"
#include "app/cli/inputs.h"
#include "app/cli/platform_option.h"
#include "core/base/files.h"
#include "core/base/paths.h"
#include "core/review/baseline.h"
#include "core/review/check.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace kshelf::cli {
namespace {

Result<CheckOptions> optionsOf(const Arguments& arguments, const Snapshot& snapshot) {
    const auto platform = givenPlatform(arguments);
    if (!platform)
        return Failure(platform.error());
    CheckOptions options{.rules = arguments.all("--rule"), .platform = *platform};
    for (const char* flag : {"--baseline", "--write-baseline"}) {
        if (const auto inside = pathBelow(snapshot.folder(), realPath(arguments.one(flag).value_or(""))))
            options.ignored.push_back(*inside);
    }
    return options;
}

Result<Exit> checkAll(const Arguments& arguments, Console& console) {
    const auto toRead = arguments.one("--baseline");
    const auto toWrite = arguments.one("--write-baseline");
    if (toRead && toWrite)
        return badInput("give --baseline or --write-baseline, not both");
    const auto snapshot = openOwnKnowledgeBase(arguments, console);
    if (!snapshot)
        return Failure(snapshot.error());
    const auto options = optionsOf(arguments, **snapshot);
    auto outcomes = options ? checkKnowledgeBase(**snapshot, *options) : Failure(options.error());
    if (!outcomes)
        return Failure(outcomes.error());
    if (const auto written = toWrite ? writeBaseline(*toWrite, *outcomes, **snapshot) : Result<void>(); !written)
        return Failure(written.error());
    if (const auto& path = toWrite ? toWrite : toRead) {
        const auto baseline = Baseline::read(*path);
        if (!baseline)
            return Failure(baseline.error());
        const std::size_t before = findingsOf(*outcomes).size();
        const std::size_t gone = baseline->apply(*outcomes, **snapshot);
        console.notice(fmt::format("{} {}; known findings that are not shown: {}.", toWrite ? "Wrote" : "Baseline",
                                   *path, before - findingsOf(*outcomes).size()));
        if (gone > 0)
            console.notice(
                fmt::format("Known findings that no longer occur: {}. Drop them with --write-baseline.", gone));
        if (baseline->unnamedCount() > 0)
            console.warning(fmt::format("Findings that this baseline of version 1 only counts: {}. A new one on the "
                                        "same line could pass for one of them; write it again with --write-baseline.",
                                        baseline->unnamedCount()));
    }
    return printOutcomes(*outcomes, (*snapshot)->folder(), arguments, console, Json::object());
}

} // namespace

Command checkCommand() {
    return {.name = "check",
            .summary = "Check a knowledge base's links, map, records, stamps and tiles",
            .details =
                "It exits with 1 if it finds an error; warnings and notes do not fail it. A rule with nothing to\n"
                "examine is skipped, not passed. `kshelf explain` lists the rules.\n\n"
                "Examples:\n"
                "  kshelf check\n"
                "  kshelf check --rule stale-stamp --rule missing-record\n"
                "  kshelf check --baseline kb-baseline.json --format sarif",
            .options =
                {{.name = "--rule", .value = "RULE", .help = "Apply only this rule; may be repeated", .repeats = true},
                 {"--baseline", "FILE", "Leave out the findings that this file holds"},
                 {"--write-baseline", "FILE", "Record today's findings there as known"},
                 platformOption()},
            .formats = findingFormats,
            .run = checkAll};
}

} // namespace kshelf::cli
