#include "core/checks/integrity/rules.h"

namespace kshelf::integrity {

IntegrityCheck tableShape() {
    return {{.name = "table-shape",
             .summary = phrase(
                 "An index has a row with the wrong number of cells, a cut-off or repeated row, or lacks a column."),
             .reason = phrase(
                 "Markdown pads, cuts and drops such rows without a word, so a claim or its restriction can vanish."),
             .remedy = phrase(
                 "Give each row its table's cells, keep blank lines out of the table, and list each sample once.")},
            [](const Subject& subject, Outcome& outcome) {
                const Snapshot& snapshot = subject.snapshot();
                outcome.examined = snapshot.rows().size() + snapshot.patterns().size() + snapshot.records().size() +
                                   snapshot.tasks().size();
                adoptFindings(snapshot, outcome);
                for (const KernelRow& row : snapshot.rows()) {
                    if (row.path.empty() && row.wellFormed && row.claim == Claim::Study)
                        outcome.report(layout::kernelIndex, row.line, 0, phrase("the row cites no sample"));
                }
            }};
}

} // namespace kshelf::integrity
