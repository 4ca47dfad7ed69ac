#include "core/checks/integrity/rules.h"

namespace kshelf::integrity {

IntegrityCheck linkCase() {
    return {
        {.name = "link-case",
         .summary = phrase("A link works only when letter case is ignored."),
         .reason = phrase("It works on its author's Windows or macOS machine, and fails on Linux and on the forge."),
         .remedy = phrase("Spell the path as the file is spelled.")},
        [](const Subject& subject, Outcome& outcome) {
            outcome.examined = subject.links().size();
            for (const PageLink& link : subject.links()) {
                if (link.end.kind == LinkEnd::Kind::WrongCase)
                    reportAt(
                        link, outcome,
                        phrase("the link says `{}`, but the file is spelled {}", link.link->target, link.end.path));
            }
        }};
}

} // namespace kshelf::integrity
