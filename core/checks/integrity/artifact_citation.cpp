#include "core/checks/integrity/artifacts.h"

namespace kshelf::integrity {

IntegrityCheck artifactCitation() {
    return {{.name = "artifact-citation",
             .summary = phrase("A page cites a path in the `custom` or `tools` folder that does not exist."),
             .reason =
                 phrase("Evidence that cannot be opened cannot be checked, and the work behind it will be done again."),
             .remedy = phrase("Restore the file, say on branch `NAME` in the same paragraph, or drop the citation.")},
            [](const Subject& subject, Outcome& outcome) {
                Artifacts artifacts(subject);
                for (const SourcePtr& page : subject.pagesAndDocs()) {
                    if (page->path() != layout::patternIndex)
                        outcome.examined += artifacts.check(*page, Artifacts::BranchScope::Paragraph, outcome);
                }
            }};
}

} // namespace kshelf::integrity
