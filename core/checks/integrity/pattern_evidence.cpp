#include "core/checks/integrity/artifacts.h"
#include "core/kb/claims.h"

namespace kshelf::integrity {
namespace {

void checkPatternEvidence(const Subject& subject, Outcome& outcome) {
    Artifacts artifacts(subject);
    for (const Pattern& pattern : subject.snapshot().patterns()) {
        if (levelOfCell(pattern.validationText) == PatternLevel::Conceptual)
            continue;
        ++outcome.examined;
        const auto report = [&](std::string message) {
            outcome.report(layout::patternIndex, pattern.line, 0, std::move(message));
        };
        const SourcePtr page = subject.read(pattern.path);
        if (!pattern.isLink) {
            report(phrase("the row claims validation, but \"{}\" is no link to a page", pattern.name));
            continue;
        }
        if (const Error* problem = page->problem()) {
            report(phrase("the row claims validation, but {} cannot be checked ({})", pattern.path, problem->cause));
            continue;
        }
        std::size_t citations = artifacts.check(*page, Artifacts::BranchScope::Page, outcome);
        for (const PageLink& link : subject.linksIn({page})) {
            if (!link.end.path.starts_with("examples/"))
                continue;
            ++citations;
            if (link.end.kind == LinkEnd::Kind::Missing)
                reportAt(link, outcome,
                         phrase("the pattern is listed as validated, but its evidence {} is missing", link.end.path));
        }
        if (citations == 0)
            report(phrase("the row claims validation, but {} cites no sample and no artifact", pattern.path));
    }
}

} // namespace

IntegrityCheck patternEvidence() {
    return {
        {.name = "pattern-evidence",
         .summary = phrase("A pattern is listed as validated without evidence that can be opened."),
         .reason = phrase(
             "A validated pattern promises an implementation that was run and kept. Every citation on its page must lead to one."),
         .remedy = phrase(
             "Link the page to its sample under `examples/` or cite its artifact, or mark the pattern as conceptual.")},
        checkPatternEvidence};
}

} // namespace kshelf::integrity
