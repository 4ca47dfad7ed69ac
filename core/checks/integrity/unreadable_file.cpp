#include "core/checks/integrity/rules.h"
#include "core/python/semantic/model.h"

#include <set>

namespace kshelf::integrity {
namespace {

void findUnreadable(const Subject& subject, Outcome& outcome) {
    adoptFindings(subject.snapshot(), outcome);
    // The map has a rule of its own.
    std::erase_if(outcome.findings, [](const Finding& finding) { return finding.path == layout::topologyMap; });
    std::set<std::string> reported{layout::topologyMap};
    for (const Finding& finding : outcome.findings)
        reported.insert(finding.path);
    const auto report = [&](const Error& problem) {
        if (reported.insert(problem.path).second)
            outcome.report(problem.path, problem.line, 0, problem.cause);
    };
    outcome.examined = subject.texts().size();
    for (const SourcePtr& file : subject.texts()) {
        if (file->problem() != nullptr && mustBeText(file->path()))
            report(*file->problem());
    }
    for (const KernelRow& row : subject.snapshot().rows()) {
        const SourcePtr file = subject.snapshot().has(row.path) ? subject.snapshot().file(row.path) : nullptr;
        if (file && !file->code())
            report(file->code().error());
        else if (file && file->code()->syntaxError() != nullptr && reported.insert(row.path).second) {
            for (const Error& error : file->code()->model->module().syntaxErrors)
                outcome.report(error.path, error.line, 0, error.cause);
        }
    }
}

} // namespace

IntegrityCheck unreadableFile() {
    return {{.name = "unreadable-file",
             .summary = phrase("A file cannot be read or parsed, or an index is missing."),
             .reason = phrase("No other rule has looked inside it, so their silence about it means nothing."),
             .remedy = phrase("Restore or repair the file.")},
            findUnreadable};
}

} // namespace kshelf::integrity
