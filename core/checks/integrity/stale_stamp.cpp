#include "core/checks/integrity/rules.h"
#include "core/evidence/evidence.h"

#include <set>

namespace kshelf::integrity {
namespace {

void findStaleStamps(const Subject& subject, Outcome& outcome) {
    std::set<std::string> reported;
    for (const auto& [row, evidence] : claimedRows(subject.snapshot())) {
        for (const Gap& gap : evidence->gaps) {
            if ((gap.kind != Gap::Kind::Stamp && gap.kind != Gap::Kind::Change) || !reported.insert(gap.path).second)
                continue;
            const SourcePtr file = subject.snapshot().file(gap.path);
            if (file->stamp().state == HashState::Absent)
                outcome.report(gap.path, 0, 0, phrase("a validated row depends on this file, and it has no stamp"));
            else
                reportAtWords(*file, file->stamp().recorded, 0, outcome,
                              gap.kind == Gap::Kind::Stamp
                                  ? gap.text
                                  : phrase("the code has changed since it was stamped: it now hashes to {}",
                                           file->stamp().actual));
        }
    }
    for (const std::string& path : claimedFiles(subject.snapshot()))
        outcome.examined += subject.snapshot().file(path)->problem() == nullptr ? 1 : 0;
}

} // namespace

IntegrityCheck staleStamp() {
    return {
        {.name = "stale-stamp",
         .summary =
             phrase("A file that a validated row cites or imports has no stamp, or has changed since it was stamped."),
         .reason = phrase(
             "The stamp ties a record to the code that earned it. Once the code changes, the record is about other code."),
         .remedy = phrase(
             "Run the sample again on its target and then use `kshelf stamp FILE --revalidated`, or mark the row as study.")},
        findStaleStamps};
}

} // namespace kshelf::integrity
