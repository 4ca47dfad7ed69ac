#include "core/base/work.h"
#include "core/checks/integrity/rules.h"

namespace kshelf::integrity {
namespace {

void findStaleStamps(const Subject& subject, Outcome& outcome) {
    const Strings paths = subject.snapshot().claimedFiles();
    forEachInParallel(paths.size(), [&](std::size_t i) { subject.snapshot().file(paths[i])->stamp(); });
    for (const std::string& path : paths) {
        const SourcePtr file = subject.snapshot().file(path);
        const SourceFile::Stamp& stamp = file->stamp();
        outcome.examined += stamp.state == HashState::Unreadable ? 0 : 1;
        if (stamp.state == HashState::Absent)
            outcome.report(path, 0, 0, phrase("a validated row cites this file, and it has no stamp"));
        else if (stamp.state == HashState::Mismatch)
            reportAtWords(*file, stamp.recorded, 0, outcome,
                          phrase("the code has changed since it was stamped: it now hashes to {}", stamp.actual));
    }
}

} // namespace

IntegrityCheck staleStamp() {
    return {
        {.name = "stale-stamp",
         .summary = phrase("A file that a validated row cites has no stamp, or has changed since it was stamped."),
         .reason = phrase(
             "The stamp ties a record to the code that earned it. Once the code changes, the record is about other code."),
         .remedy = phrase(
             "Run the sample again on its target and then use `kshelf stamp FILE --revalidated`, or mark the row as study.")},
        findStaleStamps};
}

} // namespace kshelf::integrity
