#include "core/checks/integrity/rules.h"

namespace kshelf::integrity {
namespace {

void checkSections(const Subject& subject, Outcome& outcome) {
    const auto inDocs = subject.linksIn(subject.docs());
    for (const auto* links : {&subject.links(), &inDocs}) {
        for (const PageLink& link : *links) {
            if (link.link->sections.empty() || link.end.kind != LinkEnd::Kind::File || !isPage(link.end.path))
                continue;
            const SourcePtr target = subject.read(link.end.path);
            for (const std::string& number : target->problem() == nullptr ? link.link->sections : Strings()) {
                ++outcome.examined;
                if (target->page().section(number) == nullptr)
                    reportAt(link, outcome, phrase("{} has no heading numbered §{}", link.end.path, number));
            }
        }
    }
}

} // namespace

IntegrityCheck sectionCitation() {
    return {
        {.name = "section-citation",
         .summary = phrase("A `§N` cites a section that the linked page does not have."),
         .reason = phrase(
             "When a page is renumbered its citations stay as they were, and the next new section gives them a wrong meaning."),
         .remedy = phrase("Cite the section's present number, or link to its anchor.")},
        checkSections};
}

} // namespace kshelf::integrity
