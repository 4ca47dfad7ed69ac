#include "core/review/changes/rules.h"

namespace kshelf::changes {
namespace {

int stampLineOf(const SourceFile& file) {
    return LineIndex(file.text()).lineAt(file.text().find(file.stamp().recorded));
}

void findRestamps(const Branch& branch, Outcome& outcome) {
    std::set<std::string> reported;
    for (const Sample& sample : branch.after().samples) {
        const Sample* then = branch.sampleThen(sample.path());
        if (!claimsValidation(&sample) || !claimsValidation(then))
            continue;
        ++outcome.examined;
        for (const SourcePtr& file : sample.evidence.files) {
            if (!isRestamped(*file, branch) || hasNewRun(*then, sample) || !reported.insert(file->path()).second)
                continue;
            Finding& finding = outcome.report(
                file->path(), stampLineOf(*file), 0,
                phrase("the stamp was moved to changed code, but the record of {} tells of no new run", sample.path()));
            if (const auto& record = sample.source->header().record)
                finding.related.push_back(
                    {sample.path(), {{record->line, 1}}, phrase("this record was made for the earlier code")});
        }
    }
}

} // namespace

ChangeCheck restampWithoutRecord() {
    return {
        {.name = "restamp-without-record",
         .severity = Severity::Warning,
         .summary = phrase("Code was changed and stamped again under its old record."),
         .reason = phrase(
             "The stamp matches, so the sample shows as validated, but the record's date and figures are those of other code."),
         .remedy = phrase("Run the new code and record its date and result, or mark the row as study.")},
        findRestamps};
}

} // namespace kshelf::changes
