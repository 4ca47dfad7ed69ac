#include "core/checks/integrity/rules.h"

namespace kshelf::integrity {

std::vector<IntegrityCheck> allChecks() {
    return {brokenLink(),        unreachableFile(),    topologyMap(),         contract(),
            transientFilename(), absolutePathInFile(), destructiveSample(),   unscopedClaim(),
            missingRecord(),     staleStamp(),         patternEvidence(),     unroutablePage(),
            skillPath(),         toolPath(),           crossPackageLink(),    reportDrift(),
            artifactCitation(),  sectionCitation(),    entryCitation(),       brokenAnchor(),
            unrenderedLink(),    linkCase(),           tableShape(),          excludedRow(),
            dtypeMismatch(),     assertlessTest(),     recordWithoutResult(), orphanRecord(),
            encoding(),          unreadableFile()};
}

Finding& reportAt(const PageLink& link, Outcome& outcome, std::string message) {
    return outcome.report(link.page->path(), link.link->line, link.link->column, std::move(message));
}

void adoptFindings(const Snapshot& snapshot, Outcome& outcome) {
    for (const Finding& finding : snapshot.findings()) {
        if (finding.rule == outcome.rule.name)
            outcome.report(finding.path, finding.line, finding.column, finding.message).severity = finding.severity;
    }
}

Finding& reportAtWords(const SourceFile& file, std::string_view words, int from, Outcome& outcome,
                       std::string message) {
    const LineIndex lines(file.text());
    const auto at = file.text().find(words, from > 0 ? lines.span(from).begin : 0);
    const bool found = at != std::string_view::npos;
    return outcome.report(file.path(), found ? lines.lineAt(at) : from, found ? lines.columnAt(at) : 0,
                          std::move(message));
}

} // namespace kshelf::integrity
