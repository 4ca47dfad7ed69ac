#include "core/checks/integrity/rules.h"

namespace kshelf::integrity {

IntegrityCheck brokenLink() {
    return {{.name = "broken-link",
             .summary = phrase("A relative link leads to nothing."),
             .reason = phrase("A reader, or a program that follows the links, never reaches the page that was meant."),
             .remedy = phrase("Correct the path, restore the file, or remove the link.")},
            [](const Subject& subject, Outcome& outcome) {
                outcome.examined = subject.links().size();
                for (const PageLink& link : subject.links()) {
                    if (link.end.kind == LinkEnd::Kind::Missing)
                        reportAt(link, outcome, phrase("the link to `{}` leads to nothing", link.link->target));
                    else if (subject.isIgnored(link.end.path))
                        reportAt(
                            link, outcome,
                            phrase("the link to `{}` leads to a file that git ignores, which no other checkout has",
                                   link.link->target));
                }
            }};
}

} // namespace kshelf::integrity
