#include "core/checks/integrity/rules.h"

namespace kshelf::integrity {

IntegrityCheck excludedRow() {
    return {
        {.name = "excluded-row",
         .summary = phrase("A row of the kernel index is neither validated nor study."),
         .reason = phrase("The index is what people choose from. A failed or unfinished kernel in it will be copied."),
         .remedy = phrase("Give the row one of the two states, or take it out of the index.")},
        [](const Subject& subject, Outcome& outcome) {
            outcome.examined = subject.snapshot().rows().size();
            for (const KernelRow& row : subject.snapshot().rows()) {
                if (row.claim == Claim::Other && row.wellFormed)
                    outcome.report(layout::kernelIndex, row.line, 0,
                                   phrase("the state \"{}\" is neither validated nor study", row.stateText));
            }
        }};
}

} // namespace kshelf::integrity
