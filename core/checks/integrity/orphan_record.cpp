#include "core/checks/integrity/rules.h"

namespace kshelf::integrity {

IntegrityCheck orphanRecord() {
    return {
        {.name = "orphan-record",
         .severity = Severity::Warning,
         .summary = phrase("A validation record names no pattern."),
         .reason = phrase(
             "Its scope and exclusions are then shown beside no pattern, and that pattern looks less restricted than it is."),
         .remedy = phrase("Name the record with words from the file name of exactly one pattern in the index.")},
        [](const Subject& subject, Outcome& outcome) {
            outcome.examined = subject.snapshot().records().size();
            for (const PatternRecord& record : subject.snapshot().records()) {
                if (record.patternPath.empty())
                    outcome.report(layout::validationRecords, record.line, 0,
                                   phrase("\"{}\" fits no pattern of the index, or fits several", record.name));
            }
        }};
}

} // namespace kshelf::integrity
