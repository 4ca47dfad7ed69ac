#include "core/checks/integrity/rules.h"

#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>
#include <map>
#include <set>

namespace kshelf::integrity {
namespace {

std::set<std::string> reachedFiles(const Subject& subject) {
    std::map<std::string_view, std::vector<std::string_view>> targets;
    for (const PageLink& link : subject.links())
        targets[link.page->path()].push_back(link.end.path);
    std::vector<std::string_view> pending{layout::router, "README.md", layout::kernelIndex, layout::patternIndex};
    std::set<std::string> reached;
    while (!pending.empty()) {
        const std::string_view path = pending.back();
        pending.pop_back();
        if (reached.emplace(path).second)
            std::ranges::copy(targets[path], std::back_inserter(pending));
    }
    for (const std::string& path : subject.snapshot().map().routedPaths())
        reached.insert(path);
    for (const KernelRow& row : subject.snapshot().rows())
        reached.insert(row.citedFiles.begin(), row.citedFiles.end());
    return reached;
}

void findUnreachable(const Subject& subject, Outcome& outcome) {
    const std::set<std::string> reached = reachedFiles(subject);
    const SourcePtr index = subject.snapshot().file(layout::kernelIndex);
    outcome.examined = subject.paths().size();
    if (const Error* problem = subject.gitProblem())
        outcome.skipped = phrase("files that git ignores were not left out, because {}", problem->cause);
    for (const std::string& path : subject.paths()) {
        const std::string name = fs::path(path).filename().string();
        if (isOneOf(name, {".gitignore", ".gitattributes", ".gitkeep", ".gitmodules"}))
            continue;
        if (reached.contains(path) || path == layout::topologyMap || name == "README.md")
            continue;
        const bool isIndexed =
            boost::contains('/' + path, "/samples/") &&
            (boost::contains(index->text(), name) ||
             boost::contains(index->text(), fs::path(fs::path(path).parent_path().string()).filename().string()));
        if (!isIndexed)
            outcome.report(path, 0, 0,
                           phrase("no link from the router, the README or an index leads here, and no route"));
    }
}

} // namespace

IntegrityCheck unreachableFile() {
    return {{.name = "unreachable-file",
             .summary = phrase("Nothing leads to a file."),
             .reason =
                 phrase("Nobody will find it, so nobody will keep it true. Leftovers of experiments pile up this way."),
             .remedy = phrase("Link to it from a page that is reached, route to it in the map, or delete it.")},
            findUnreachable};
}

} // namespace kshelf::integrity
