#include "app/cli/command.h"
#include "app/cli/console.h"
#include "app/cli/fit_output.h"
#include "app/cli/inputs.h"
#include "app/cli/json_output.h"
#include "app/cli/platform_option.h"
#include "core/base/files.h"
#include "core/deliver/selection_file.h"
#include "core/select/sample_ref.h"
#include "core/select/shortfall.h"

#include <boost/algorithm/string/join.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace kshelf::cli {
namespace {

Result<std::pair<std::string, std::string>> splitAtEquals(const std::string& text, const char* form) {
    const auto equals = text.find('=');
    if (equals == std::string::npos)
        return badInput('"' + text + "\" is not of the form " + form);
    return std::pair(text.substr(0, equals), text.substr(equals + 1));
}

Result<void> applyFlags(const Arguments& arguments, const TopologyMap& map, Request& request) {
    for (const std::string& topology : arguments.all("--topology"))
        appendOnce(request.topologies, topology);
    request.noTopology = request.noTopology || arguments.has("--no-topology");
    request.target = arguments.one("--target").value_or(request.target);
    for (const std::string& text : arguments.all("--property")) {
        const auto pair = splitAtEquals(text, "KEY=VALUE");
        const auto value = pair ? propertyValue(map, pair->first, pair->second) : Failure(pair.error());
        if (!value)
            return Failure(value.error());
        request.properties[pair->first] = *value;
    }
    for (const std::string& text : arguments.all("--gate")) {
        const auto pair = splitAtEquals(text, "PATH=on|off");
        if (!pair || !isOneOf(pair->second, {"on", "off"}))
            return badInput("--gate takes PATH=on or PATH=off, not \"" + text + '"');
        request.gates[pair->first] = pair->second == "on";
    }
    return checkRequest(map, request);
}

/// What the old request said, and the new one is silent on.
Strings lostFrom(const Request& old, const Request& request) {
    Strings lost;
    for (const auto& property : old.properties) {
        if (old.holds(property.first) && !request.properties.contains(property.first))
            lost.push_back(property.first);
    }
    if (old.target != request.target && request.target == Request::defaultTarget)
        lost.push_back("the target " + old.target);
    for (const auto& gate : old.gates) {
        if (!request.gates.contains(gate.first))
            lost.push_back("the gate on " + gate.first);
    }
    return lost;
}

/// Without a topology on the command line, the request is that of the file which is being revised.
Result<Selection> selectionFor(const Arguments& arguments, const Snapshot& snapshot, const Json& old,
                               Strings& warnings) {
    Selection selection{arguments.one("--op").value_or(""), arguments.one("--class").value_or(".")};
    if (old.is_object() && !arguments.has("--topology") && !arguments.has("--no-topology"))
        selection.request = selectionIn(old).request;
    if (const auto applied = applyFlags(arguments, snapshot.map(), selection.request); !applied)
        return Failure(applied.error());
    if (const Strings lost = lostFrom(selectionIn(old).request, selection.request); !lost.empty())
        warnings.push_back("With a topology the request starts anew, and these are dropped: " +
                           boost::join(lost, ", "));
    const Routing routing = routeOf(snapshot, selection.request);
    for (const auto& kept : selectionIn(old).keptPatterns) {
        if (std::ranges::none_of(routing.patterns,
                                 [&](const RoutedReference& page) { return page.path == kept.first; }))
            warnings.push_back(kept.first +
                               " is no longer a candidate, and is dropped. Its reason was: " + kept.second);
        else if (!contains(arguments.all("--drop-pattern"), kept.first))
            selection.keptPatterns.insert(kept);
    }
    for (const std::string& text : arguments.all("--pattern")) {
        const auto pair = splitAtEquals(text, "PATH=REASON");
        if (!pair)
            return Failure(pair.error());
        selection.keptPatterns[pair->first] = pair->second;
    }
    const auto kept = checkKeptPatterns(selection, routing);
    return kept ? Result<Selection>(selection) : Failure(kept.error());
}

struct Revision {
    Selection selection;
    Strings warnings;
    std::optional<ExportWrite> write; ///< With --to.
};

Result<Revision> revise(const Arguments& arguments, const Snapshot& snapshot) {
    Revision revision;
    const auto select = [&](const Json& old) {
        revision.warnings.clear();
        return selectionFor(arguments, snapshot, old, revision.warnings).map([&](Selection selection) {
            return revision.selection = std::move(selection);
        });
    };
    const auto workspace = arguments.one("--to");
    if (!workspace)
        return select(Json()).map([&](const Selection&) { return revision; });
    const Selection named{arguments.one("--op").value_or(""), arguments.one("--class").value_or(".")};
    return reviseSelection(snapshot, *workspace, named, select).map([&](ExportWrite write) {
        revision.write = std::move(write);
        return revision;
    });
}

Json routingJson(const Selection& selection, const Routing& routing, const RoutedKernels& kernels,
                 const Extents& shape) {
    const auto page = [](const RoutedReference& each) {
        return Json{{"path", each.path}, {"reason", each.reason()}, {"missing", each.missing}};
    };
    const auto pattern = [&](const RoutedReference& each) {
        return merged(page(each), Json{{"validation", patternLevelName(each.level())},
                                       {"kept", selection.keptPatterns.contains(each.path)}});
    };
    const auto gate = [](const Gate& each) {
        return Json{
            {"path", each.path}, {"text", each.prose}, {"open", each.open}, {"overruled", each.open != each.byTarget}};
    };
    const auto sample = [](const RoutedKernels& ofFile) {
        const RoutedKernel& each = ofFile.front();
        return Json{{"path", each.sample->path()},
                    {"shelf", stringOrNull(each.sample->shelf)},
                    {"kernel", each.kernel != nullptr ? Json(each.kernel->name) : Json()},
                    {"state", stateName(each.state)},
                    {"gaps", each.gaps}};
    };
    Json ranking = Json::array();
    for (const RoutedKernel& each : kernels) {
        if (each.kernel != nullptr)
            ranking.push_back(
                merged(rankedKernelJson(*each.sample, *each.kernel, each.state, each.fit), Json{{"gaps", each.gaps}}));
    }
    return Json{{"target", selection.request.target},
                {"required_constraints", listOf(routing.constraints, page)},
                {"candidate_patterns", listOf(routing.patterns, pattern)},
                {"gates", listOf(routing.gates, gate)},
                {"samples", listOf(bySample(kernels), sample)},
                {"kernels", ranking},
                {"covered", isCovered(kernels, shape)},
                {"warnings", routing.warnings}};
}

void printRouting(const Selection& selection, const Routing& routing, Console& console) {
    std::vector<StyledLine> rows;
    const auto section = [&](const std::string& title) {
        console.line({{title, Colour::Bold}});
        console.table(rows.empty() ? std::vector<StyledLine>{{"None."}} : std::exchange(rows, {}), "  ");
    };
    for (const RoutedReference& page : routing.constraints)
        rows.push_back({{page.path + (page.missing ? " (missing)" : ""), page.missing ? Colour::Red : Colour::None},
                        {page.reason(), Colour::Dim}});
    section("Required constraints");
    for (const RoutedReference& page : routing.patterns)
        rows.push_back({page.path + (page.missing ? " (missing)" : ""),
                        patternLevelName(page.level()),
                        selection.keptPatterns.contains(page.path) ? "kept" : "",
                        {page.reason(), Colour::Dim}});
    section("\nCandidate patterns");
    for (const Gate& gate : routing.gates)
        rows.push_back({gate.path,
                        std::string(gate.open ? "on" : "off") + (gate.open != gate.byTarget ? " (overruled)" : ""),
                        {gate.prose, Colour::Dim}});
    section("\nGates for the target " + selection.request.target);
}

void printRoutedKernels(const RoutedKernels& kernels, const Extents& shape, Console& console) {
    console.line({{"\nSamples", Colour::Bold},
                  "\n  ",
                  {describeCoverage(kernels, shape), isCovered(kernels, shape) ? Colour::Green : Colour::Yellow}});
    for (const RoutedKernel& each : kernels) {
        console.line({"  ",
                      each.sample->id(),
                      each.kernel != nullptr ? "::" + referenceTo(*each.kernel, *each.sample) : "",
                      "  ",
                      {stateName(each.state), colourOf(each.state)}});
        if (each.fit)
            console.line({"    ", fitWord(*each.fit), ": ", fitReason(*each.fit)});
        for (const std::string& gap : each.gaps)
            console.line({{"    - " + gap, Colour::Dim}});
    }
}

Result<Exit> routeRequest(const Arguments& arguments, Console& console) {
    if (arguments.has("--op") != arguments.has("--to") || (arguments.has("--class") && !arguments.has("--op")))
        return badInput("--op, --to and any --class go together; see `kshelf route --help`");
    const auto shape = readShape(arguments.one("--shape").value_or(""));
    if (!shape)
        return Failure(shape.error());
    const auto shelves = openShelves(arguments, console);
    if (!shelves)
        return Failure(shelves.error());
    const auto platform = givenPlatform(arguments);
    if (!platform)
        return Failure(platform.error());
    const Snapshot& snapshot = *leadingShelf(*shelves).snapshot;
    const auto revision = revise(arguments, snapshot);
    if (!revision)
        return Failure(revision.error());
    const Selection& selection = revision->selection;
    for (const std::string& warning : revision->warnings)
        console.warning(warning);
    warnOfProblems(*shelves, console);
    const Catalogue catalogue = analysed(*shelves);
    const Routing routing = routeOf(snapshot, selection.request);
    const RoutedKernels nearest = kernelsFor(catalogue, selection.request);
    const RoutedKernels kernels = ranked(nearest, fitsOf(fitSubjectsOf(nearest), *shape, platform->get()));
    for (const std::string& warning : routing.warnings)
        console.warning(warning);
    std::string written;
    if (const auto& write = revision->write) {
        written = write->path;
        console.notice(write->diff + (write->existing ? "Revised " : "Wrote ") + written);
    }
    if (arguments.format() == "json") {
        console.document(formatJson(
            merged(routingJson(selection, routing, kernels, *shape), Json{{"written", stringOrNull(written)}})));
        return Exit::Done;
    }
    printRouting(selection, routing, console);
    printRoutedKernels(kernels, *shape, console);
    return Exit::Done;
}

} // namespace

Command routeCommand() {
    return {
        .name = "route",
        .summary = "Find the constraints, patterns and samples for an operator, and write its selection",
        .details = "With --op and --to it writes custom/OP/KB_SELECTION.json, or revises the one that is there: its\n"
                   "unknown keys, written reasons and kept patterns stay. Without a topology, so does its request.\n\n"
                   "Examples:\n"
                   "  kshelf route --topology row-reduction --property dtypes=float16 --property tail_blocks=true\n"
                   "  kshelf route --topology elementwise --op my_add --to my_project",
        .options =
            {{.name = "--topology", .value = "KEY", .help = "A topology that fits; may be repeated", .repeats = true},
             {"--no-topology", "", "Say that none fits"},
             {.name = "--property",
              .value = "KEY=VALUE",
              .help = "true or false, or a list with commas",
              .repeats = true},
             {"--target", "NAME", "The target (default: a5)"},
             shapeOption(),
             platformOption(),
             {.name = "--gate", .value = "PATH=on|off", .help = "Overrule a target gate", .repeats = true},
             {.name = "--pattern", .value = "PATH=REASON", .help = "Keep a candidate pattern", .repeats = true},
             {.name = "--drop-pattern", .value = "PATH", .help = "Stop keeping one", .repeats = true},
             {"--op", "OP", "The operator's name"},
             {"--class", "CLASS", "Its class, if it has a selection for each"},
             {"--to", "WORKSPACE", "The project that holds custom/"}},
        .takesShelves = true,
        .run = routeRequest};
}

} // namespace kshelf::cli
