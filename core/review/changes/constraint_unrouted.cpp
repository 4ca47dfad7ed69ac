#include "core/kb/layout.h"
#include "core/review/changes/rules.h"

namespace kshelf::changes {
namespace {

/// The constraints that one entry of the map leads to.
struct RoutedConstraints {
    std::string name; ///< For a message.
    int line = 0;
    std::set<std::string> constraints;
};

/// By their place in the map.
using RoutesByKey = std::map<std::string, RoutedConstraints>;

RoutesByKey routesOf(const TopologyMap& map) {
    RoutesByKey routes{{"mandatory", {phrase("every operator")}}, {"target", {phrase("its target")}}};
    for (const Route& route : map.topologies)
        routes["topology " + route.key] = {
            phrase("the topology \"{}\"", route.key), route.line, {route.constraints.begin(), route.constraints.end()}};
    for (const Route& route : map.modifiers)
        routes["property " + route.key] = {
            phrase("the property \"{}\"", route.key), route.line, {route.constraints.begin(), route.constraints.end()}};
    for (const RoutedPage& page : map.mandatory)
        routes["mandatory"].constraints.insert(page.path);
    for (const RoutedPage& page : map.targetGated) {
        if (!page.path.starts_with("patterns/"))
            routes["target"].constraints.insert(page.path);
    }
    return routes;
}

void findUnrouted(const Branch& branch, Outcome& outcome) {
    const TopologyMap& map = branch.after().snapshot->map();
    if (map.schemaVersion == 0) {
        outcome.skipped = phrase("the map cannot be read");
        return;
    }
    const RoutesByKey then = routesOf(branch.before().snapshot->map());
    const RoutesByKey now = routesOf(map);
    // A key that is gone may have been renamed.
    std::set<std::string> underNewKeys;
    for (const auto& [key, entry] : now) {
        if (!then.contains(key))
            underNewKeys.insert(entry.constraints.begin(), entry.constraints.end());
    }
    for (const auto& [key, entry] : then) {
        const auto today = now.find(key);
        const auto& routed = today != now.end() ? today->second.constraints : underNewKeys;
        for (const std::string& oldPath : entry.constraints) {
            ++outcome.examined;
            const std::string path = branch.pathNow(oldPath);
            if (!routed.contains(path) && !now.at("mandatory").constraints.contains(path))
                outcome.report(layout::topologyMap, today != now.end() ? today->second.line : 0, 0,
                               phrase("{} is no longer required for {}", path, entry.name));
        }
    }
}

} // namespace

ChangeCheck constraintUnrouted() {
    return {
        {.name = "constraint-unrouted",
         .severity = Severity::Warning,
         .summary = phrase("The map no longer routes to a constraint where it did."),
         .reason = phrase(
             "Operators that take that route are no longer told of the constraint, even if other routes still lead to it."),
         .remedy = phrase("Put it back in topology-map.json, unless it has ceased to apply there.")},
        findUnrouted};
}

} // namespace kshelf::changes
