#include "core/checks/integrity/rules.h"

namespace kshelf::integrity {

IntegrityCheck toolPath() {
    return {
        {.name = "tool-path",
         .summary = phrase("A file in the repository's `tools/` names a path on somebody's machine."),
         .reason = phrase(
             "Pages cite those tools as evidence, and nobody else can run one that looks in its author's home folder."),
         .remedy = absolutePathInFile().rule.remedy},
        [](const Subject& subject, Outcome& outcome) {
            if (!subject.repository())
                outcome.skipped = noRepository();
            else
                reportMachinePaths(subject.scriptsBelow(joinPath(*subject.repository(), "tools")), outcome);
        }};
}

} // namespace kshelf::integrity
