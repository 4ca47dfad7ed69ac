#include "core/checks/integrity/rules.h"

namespace kshelf::integrity {
namespace {

void checkRoutes(const Subject& subject, Outcome& outcome) {
    const Snapshot& snapshot = subject.snapshot();
    const SourcePtr file = snapshot.file(layout::topologyMap);
    outcome.examined = 1;
    if (const Error* problem = file->problem())
        outcome.report(file->path(), 0, 0, problem->cause);
    adoptFindings(snapshot, outcome);
    const auto checkPath = [&](const std::string& path, int line, std::string_view folder) {
        const auto report = [&](std::string message) { reportAtWords(*file, path, line, outcome, std::move(message)); };
        if (path.starts_with('/'))
            report(phrase("the route to {} is an absolute path", path));
        else if (!snapshot.has(path))
            report(phrase("the route to {} leads to no file", path));
        else if (!path.starts_with(folder))
            report(phrase("{} is listed where only pages of {} belong", path, folder));
    };
    const TopologyMap& map = snapshot.map();
    for (const auto* routes : {&map.topologies, &map.modifiers}) {
        for (const Route& route : *routes) {
            if (routes == &map.topologies && trim(route.note).empty())
                outcome.report(file->path(), route.line, 0, phrase("the topology \"{}\" has no note", route.key));
            for (const std::string& path : route.patterns)
                checkPath(path, route.line, "patterns/");
            for (const std::string& path : route.constraints)
                checkPath(path, route.line, "constraints/");
        }
    }
    for (const RoutedPage& page : map.targetGated)
        checkPath(page.path, page.line, "");
    for (const RoutedPage& page : map.mandatory) {
        checkPath(page.path, page.line, "constraints/");
        if (page.appliesTo.empty())
            outcome.report(file->path(), page.line, 0,
                           phrase("the mandatory constraint {} has no \"applies_to\"", page.path));
    }
}

} // namespace

IntegrityCheck topologyMap() {
    return {
        {.name = "topology-map",
         .summary = phrase("The map is missing or malformed, or routes to something that is not there."),
         .reason = phrase(
             "All routing comes from the map. A bad entry drops a constraint from every operator that takes that route."),
         .remedy = phrase(
             "Give each topology a note, and route only to existing pages of `patterns/` and `constraints/`, each under its own key.")},
        checkRoutes};
}

} // namespace kshelf::integrity
