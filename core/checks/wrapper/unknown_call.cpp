#include "core/base/phrase.h"
#include "core/checks/wrapper/rules.h"

namespace kshelf::audit {
namespace {

bool isUnclaimed(const Step& step) {
    return !casts(step) && !changesLayout(step) && !allocates(step) && !computes(step) && !synchronises(step);
}

void checkUnknownCall(const Subject& subject, Outcome& outcome) {
    for (const Step* step : subject.stepsThat(isUnclaimed, outcome)) {
        if (step->kind == Step::Kind::Unfollowed)
            subject
                .report(outcome, step->site, phrase("the audit reached its work limit here, and did not see the rest"))
                .remedy = phrase("Make the wrapper simpler: fewer nested loops and calls.");
        else
            subject.report(outcome, step->site, phrase("`{}` cannot be shown to be allowed", step->shown));
    }
}

} // namespace

WrapperCheck unknownCall() {
    return {
        {.name = "unknown-call",
         .summary = phrase("A wrapper calls something that cannot be shown to be allowed."),
         .reason = phrase("The boundary is a list of what a wrapper may do. Code from another file could do anything."),
         .remedy = phrase("Define the helper in this file, where the audit can follow it, or move its work into the "
                          "kernel.")},
        checkUnknownCall};
}

} // namespace kshelf::audit
