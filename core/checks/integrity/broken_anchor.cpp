#include "core/checks/integrity/rules.h"

namespace kshelf::integrity {
namespace {

void findBrokenAnchors(const Subject& subject, Outcome& outcome) {
    // A forge gives every page these.
    static const Regex builtIn(R"(^(?:(?i:top|readme)|L\d+(?:C\d+)?(?:-L\d+(?:C\d+)?)?)$)");
    for (const PageLink& link : subject.links()) {
        if (link.end.kind != LinkEnd::Kind::File || link.end.fragment.empty() || !isPage(link.end.path))
            continue;
        const SourcePtr target = subject.read(link.end.path);
        if (target->problem() != nullptr)
            continue;
        ++outcome.examined;
        if (target->page().anchorFor(link.end.fragment).empty() && !builtIn.finds(link.end.fragment))
            reportAt(link, outcome, phrase("{} has no heading or id `#{}`", link.end.path, link.end.fragment));
    }
}

} // namespace

IntegrityCheck brokenAnchor() {
    return {
        {.name = "broken-anchor",
         .severity = Severity::Warning,
         .summary = phrase("A link names a spot that its page does not have."),
         .reason = phrase(
             "The page opens at its top, and the reader must guess which part was meant. Rewording a heading changes its anchor."),
         .remedy = phrase("Use the heading in lower case, without punctuation and with `-` for each space.")},
        findBrokenAnchors};
}

} // namespace kshelf::integrity
