#include "core/checks/integrity/rules.h"

#include <set>

namespace kshelf::integrity {
namespace {

void findUnroutable(const Subject& subject, Outcome& outcome) {
    const TopologyMap& map = subject.snapshot().map();
    if (!map.json) {
        outcome.skipped = phrase("the map cannot be read");
        return;
    }
    const Strings paths = map.routedPaths();
    const std::set<std::string> routed(paths.begin(), paths.end());
    for (const std::string& path : subject.paths()) {
        if (!isPage(path) || !isOneOf(fs::path(path).parent_path().string(), {"patterns", "constraints"}) ||
            path == layout::patternIndex || fs::path(path).filename().string() == "README.md")
            continue;
        ++outcome.examined;
        if (!routed.contains(path))
            outcome.report(path, 0, 0,
                           phrase("no topology, property, target or mandatory entry of the map routes here"));
    }
}

} // namespace

IntegrityCheck unroutablePage() {
    return {
        {.name = "unroutable-page",
         .summary = phrase("The map never routes to a pattern or a constraint."),
         .reason = phrase(
             "Operators get their pages from the map, so this one will never be selected, however well it is linked."),
         .remedy = phrase("Add it to topology-map.json, or move it to `references/`.")},
        findUnroutable};
}

} // namespace kshelf::integrity
