#include "core/checks/kernel/kernel_subject.h"

#include <set>

namespace kshelf::checks {
namespace {

using namespace ir;

void checkShortUnalign(const KernelSubject& subject, Outcome& outcome) {
    const Function& function = subject.function;
    std::set<std::optional<std::size_t>> squeezingCalls;
    for (const Operation& operation : function.operations) {
        if (operation.name == "vf.squeeze")
            squeezingCalls.insert(vectorCallOf(function, operation));
        if (operation.name != "vf.store_unalign" && operation.name != "vf.store_unalign_post")
            continue;
        ++outcome.examined;
        if (operation.hasAllArguments && operation.find("stride") == nullptr &&
            !squeezingCalls.contains(vectorCallOf(function, operation)))
            subject.report(outcome, operation, phrase("`{}` has no stride, and may hang.", spelt(operation.name)));
    }
}

} // namespace

KernelCheck shortUnalign() {
    return {
        {.name = "short-unalign",
         .severity = Severity::Warning,
         .summary = phrase("An unaligned store is given no stride."),
         .reason = phrase(
             "Without one it takes its length from the register in which `vf.squeeze` counts, and may hang. A vector function that calls `vf.squeeze` uses this form on purpose, and is not reported."),
         .remedy = phrase("Pass the number of elements as the stride, with `post_update=True`.")},
        checkShortUnalign};
}

} // namespace kshelf::checks
