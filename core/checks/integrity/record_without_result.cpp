#include "core/checks/integrity/rules.h"
#include "core/evidence/evidence.h"

namespace kshelf::integrity {
namespace {

void findRecordsWithoutResult(const Subject& subject, Outcome& outcome) {
    for (const auto& [row, evidence] : claimedRows(subject.snapshot())) {
        if (evidence->state != State::Validated)
            continue;
        ++outcome.examined;
        const int line = evidence->files.front()->header().record.value_or(Record()).line;
        if (!evidence->hasAccuracyResult)
            outcome.report(row->path, line, 0, phrase("the record of this validated sample gives no accuracy result"));
        for (const KernelEvidence& kernel : evidence->kernels) {
            if (evidence->hasAccuracyResult && kernel.state == State::Validated && !kernel.hasAccuracyResult)
                outcome.report(row->path, line, 0,
                               phrase("the record gives no accuracy result for {}", kernel.kernel->name));
        }
    }
}

} // namespace

IntegrityCheck recordWithoutResult() {
    return {
        {.name = "record-without-result",
         .severity = Severity::Warning,
         .summary = phrase("The record of a validated sample gives no accuracy result."),
         .reason = phrase("A timing shows that the kernel ran. It does not show that what it computed was right."),
         .remedy = phrase(
             "Add what the output was compared with and how closely it agreed, such as `maxdiff = 2e-6 vs torch`.")},
        findRecordsWithoutResult};
}

} // namespace kshelf::integrity
