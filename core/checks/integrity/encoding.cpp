#include "core/checks/integrity/rules.h"

namespace kshelf::integrity {
namespace {

void findOtherEncodings(const Subject& subject, Outcome& outcome) {
    for (const SourcePtr& file : subject.texts()) {
        const bool isUndecodable = file->problem() != nullptr && file->problem()->kind == Error::Kind::NotText;
        if (!mustBeText(file->path()) || (file->problem() != nullptr && !isUndecodable))
            continue;
        ++outcome.examined;
        if (isUndecodable)
            outcome.report(file->path(), 0, 0, file->problem()->cause);
        else if (!file->encoding().isPlainUtf8())
            outcome.report(file->path(), 0, 0,
                           file->stamp().recorded.empty()
                               ? phrase("is saved as {}", encodingName(file->encoding()))
                               : phrase("is saved as {}, so upstream's checker will disagree about its stamp",
                                        encodingName(file->encoding())));
    }
}

} // namespace

IntegrityCheck encoding() {
    return {
        {.name = "encoding",
         .severity = Severity::Warning,
         .summary = phrase("A file has a byte-order mark, or is not UTF-8."),
         .reason = phrase(
             "Kernel Shelf reads it, but upstream's checker and most other tools will not, or will compute another stamp."),
         .remedy = phrase("Save it as UTF-8 without a byte-order mark.")},
        findOtherEncodings};
}

} // namespace kshelf::integrity
