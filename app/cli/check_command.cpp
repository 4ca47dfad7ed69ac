#include "app/cli/changes_output.h"
#include "app/cli/command.h"
#include "app/cli/console.h"
#include "app/cli/findings_output.h"
#include "app/cli/inputs.h"
#include "app/cli/platform_option.h"
#include "core/base/files.h"
#include "core/base/paths.h"
#include "core/review/baseline.h"
#include "core/review/check.h"
#include "core/select/selection.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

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
    for (const Rule& rule : changeRules()) {
        if (contains(options.rules, rule.name) && !arguments.has("--base"))
            return badInput("the rule " + rule.name + " is about changes, and needs --base REF");
    }
    return options;
}

/// Writes the baseline if that is asked for, and takes its findings out of the outcomes.
Result<void> useBaseline(const Arguments& arguments, const Snapshot& snapshot, Outcomes& outcomes, Console& console) {
    const auto toWrite = arguments.one("--write-baseline");
    const auto path = toWrite ? toWrite : arguments.one("--baseline");
    if (!path)
        return {};
    const auto baseline = (toWrite ? writeBaseline(*path, outcomes, snapshot) : Result<void>()).and_then([&] {
        return Baseline::read(*path);
    });
    if (!baseline)
        return Failure(baseline.error());
    const std::size_t before = findingsOf(outcomes).size();
    const std::size_t gone = baseline->apply(outcomes, snapshot);
    console.notice(fmt::format("{} {}; known findings that are not shown: {}.", toWrite ? "Wrote" : "Baseline", *path,
                               before - findingsOf(outcomes).size()));
    if (gone > 0)
        console.notice(fmt::format("Known findings that no longer occur: {}. Drop them with --write-baseline.", gone));
    if (baseline->unnamedCount() > 0)
        console.warning(fmt::format("Findings that this baseline of version 1 only counts: {}. A new one on the "
                                    "same line could pass for one of them; write it again with --write-baseline.",
                                    baseline->unnamedCount()));
    return {};
}

Json statesJson(const Catalogue& catalogue) {
    Json counts = Json::object();
    for (const State state : allStates)
        counts[stateName(state)] =
            std::ranges::count(catalogue.samples, state, [](const Sample& sample) { return sample.evidence.state; });
    return counts;
}

Exit printCheck(const Snapshot& snapshot, const Outcomes& outcomes, const std::optional<Catalogue>& catalogue,
                std::optional<Changes> changes, const Arguments& arguments, Console& console) {
    const bool isText = arguments.format() == "text";
    Json json = Json::object();
    IsNew isNew;
    if (catalogue)
        json["states"] = statesJson(*catalogue);
    if (changes) {
        isNew = [&](const Finding& finding) { return changes->isNew(finding); };
        Findings shown = findingsOf(outcomes); // a baseline may have taken some out
        std::erase_if(shown, std::not_fn(isNew));
        changes->newFindings = std::move(shown);
        json["changes"] = changesJson(*changes);
    }
    if (changes && isText)
        printChanges(*changes, console);
    const Exit exit = printOutcomes(outcomes, snapshot.folder(), arguments, console, std::move(json), isNew);
    if (catalogue && isText)
        console.line({summarise(*catalogue)});
    if (changes && isText)
        console.line({{"Since " + changes->describeBase() + ": ", Colour::Bold}, changes->summary()});
    return exit;
}

Result<Exit> checkAll(const Arguments& arguments, Console& console) {
    if (arguments.has("--baseline") && arguments.has("--write-baseline"))
        return badInput("give --baseline or --write-baseline, not both");
    const auto snapshot = openOwnKnowledgeBase(arguments, console);
    const auto options = snapshot ? optionsOf(arguments, **snapshot) : Failure(snapshot.error());
    auto outcomes = options ? checkKnowledgeBase(**snapshot, *options) : Failure(options.error());
    if (!outcomes)
        return Failure(outcomes.error());
    const auto base = arguments.one("--base");
    std::optional<Catalogue> catalogue;
    if (base || options->rules.empty())
        catalogue = analysed(catalogueOf(*snapshot));
    std::optional<Changes> changes;
    if (base && catalogue) {
        auto found = changesSince(*base, *catalogue, *outcomes, *options);
        if (!found)
            return Failure(found.error());
        std::ranges::copy(found->outcomes, std::back_inserter(*outcomes));
        changes = std::move(*found);
    }
    if (const auto used = useBaseline(arguments, **snapshot, *outcomes, console); !used)
        return Failure(used.error());
    return printCheck(**snapshot, *outcomes, catalogue, std::move(changes), arguments, console);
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
                "  kshelf check --base origin/main\n"
                "  kshelf check --rule stale-stamp --rule missing-record\n"
                "  kshelf check --baseline kb-baseline.json --format sarif",
            .options =
                {{.name = "--rule", .value = "RULE", .help = "Apply only this rule; may be repeated", .repeats = true},
                 {"--baseline", "FILE", "Leave out the findings that this file holds"},
                 {"--write-baseline", "FILE", "Record today's findings there as known"},
                 baseOption(),
                 platformOption()},
            .formats = findingFormats,
            .run = checkAll};
}

} // namespace kshelf::cli
