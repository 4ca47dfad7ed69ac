#include "core/checks/integrity/rules.h"
#include "core/kb/claims.h"

namespace kshelf::integrity {
namespace {

void findMissingRecords(const Subject& subject, Outcome& outcome) {
    for (const KernelRow& row : subject.snapshot().rows()) {
        if (row.claim != Claim::Validated)
            continue;
        ++outcome.examined;
        const auto report = [&](std::string message) {
            outcome.report(layout::kernelIndex, row.line, 0, std::move(message));
        };
        if (row.path.empty())
            report(phrase("the row claims validation, but cites no sample"));
        for (const std::string& path : row.citedFiles) {
            const SourcePtr file = subject.snapshot().file(path);
            if (const Error* problem = file->problem())
                report(phrase("the row claims validation, but {} cannot be checked ({})", path, problem->cause));
            else if (path == row.path && !file->header().record)
                report(phrase("the row claims validation, but {} has no validation record in its first {} lines", path,
                              claimLines));
        }
    }
}

} // namespace

IntegrityCheck missingRecord() {
    return {{.name = "missing-record",
             .summary = phrase("A row claims validation that its sample does not record."),
             .reason = phrase("Without a record nobody can tell on what, when or how closely the sample was checked."),
             .remedy = phrase(
                 "Cite the sample and give it a `STATUS: VALIDATED` record of a real run, or mark the row as study.")},
            findMissingRecords};
}

} // namespace kshelf::integrity
