#include "core/checks/integrity/rules.h"

namespace kshelf::integrity {

EstateCheck linkCase() {
    return {
        {.name = "link-case",
         .summary = phrase("A link works only when letter case is ignored."),
         .reason = phrase("It works on its author's Windows or macOS machine, and fails on Linux and on the forge."),
         .remedy = phrase("Spell the path as the file is spelled.")},
        [](const Estate& estate, Outcome& outcome) {
            outcome.examined = estate.links().size();
            for (const PageLink& link : estate.links()) {
                if (link.end.kind == LinkEnd::Kind::WrongCase)
                    reportAt(
                        link, outcome,
                        phrase("the link says `{}`, but the file is spelled {}", link.link->target, link.end.path));
            }
        }};
}

} // namespace kshelf::integrity
