#include "core/checks/integrity/rules.h"

namespace kshelf::integrity {

IntegrityCheck skillPath() {
    return {{.name = "skill-path",
             .summary = phrase("A file of a sibling `pypto-*` folder names a path on somebody's machine."),
             .reason = phrase(
                 "The skills are used together with the knowledge base, so they must work in every checkout too."),
             .remedy = absolutePathInFile().rule.remedy},
            [](const Subject& subject, Outcome& outcome) {
                if (subject.siblingFiles().empty())
                    outcome.skipped = phrase("there are no sibling `pypto-*` folders");
                reportMachinePaths(subject.siblingFiles(), outcome);
            }};
}

} // namespace kshelf::integrity
