#include "core/checks/integrity/rules.h"

#include <set>

namespace kshelf::integrity {
namespace {

void findUnreadable(const Estate& estate, Outcome& outcome) {
    adoptFindings(estate.snapshot(), outcome);
    // The map has a rule of its own.
    std::erase_if(outcome.findings, [](const Finding& finding) { return finding.path == layout::topologyMap; });
    std::set<std::string> reported{layout::topologyMap};
    for (const Finding& finding : outcome.findings)
        reported.insert(finding.path);
    const auto report = [&](const Error& problem) {
        if (reported.insert(problem.path).second)
            outcome.report(problem.path, problem.line, 0, problem.cause);
    };
    outcome.examined = estate.texts().size();
    for (const SourcePtr& file : estate.texts()) {
        if (file->problem() != nullptr && mustBeText(file->path()))
            report(*file->problem());
    }
    for (const KernelRow& row : estate.snapshot().rows()) {
        const SourcePtr file = estate.snapshot().has(row.path) ? estate.snapshot().file(row.path) : nullptr;
        if (file && !file->code())
            report(file->code().error());
    }
}

} // namespace

EstateCheck unreadableFile() {
    return {{.name = "unreadable-file",
             .summary = phrase("A file cannot be read or parsed, or an index is missing."),
             .reason = phrase("No other rule has looked inside it, so their silence about it means nothing."),
             .remedy = phrase("Restore or repair the file.")},
            findUnreadable};
}

} // namespace kshelf::integrity
