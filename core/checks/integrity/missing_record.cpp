#include "core/checks/integrity/rules.h"
#include "core/evidence/evidence.h"

namespace kshelf::integrity {
namespace {

void findMissingRecords(const Subject& subject, Outcome& outcome) {
    for (const auto& [row, evidence] : claimedRows(subject.snapshot())) {
        ++outcome.examined;
        for (const Gap& gap : evidence->gaps) {
            // Stamps and a row's cells have rules of their own.
            if (gap.kind == Gap::Kind::Stamp || gap.kind == Gap::Kind::Change || gap.kind == Gap::Kind::Cells)
                continue;
            const bool isInFile = gap.line > 0;
            outcome.report(isInFile ? gap.path : layout::kernelIndex, isInFile ? gap.line : row->line, 0,
                           phrase("the row claims validation, but {}", gap.text));
        }
    }
}

} // namespace

IntegrityCheck missingRecord() {
    return {
        {.name = "missing-record",
         .summary = phrase("A row claims validation that its sample does not record as a pass."),
         .reason = phrase("Without a record nobody can tell on what, when or how closely the sample was checked."),
         .remedy = phrase(
             "Cite the sample and record a real run: `STATUS: VALIDATED on TARGET (DATE)`, then its results in plain words. Or mark the row as study.")},
        findMissingRecords};
}

} // namespace kshelf::integrity
