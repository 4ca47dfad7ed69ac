#include "core/checks/kernel/kernel_subject.h"

namespace kshelf::checks {
namespace {

using namespace ir;

void checkMaskPerRegister(const KernelSubject& subject, Outcome& outcome) {
    const Function& function = subject.function;
    if (std::ranges::count(function.operations, "vf.update_mask", &Operation::name) == 0)
        return;
    std::vector<bool> isInInnermostLoop(function.operations.size());
    std::size_t lastBegin = SIZE_MAX;
    for (const LoopExtent& loop : loopsOf(function)) {
        if (loop.isInVectorCall && !loop.holds(lastBegin))
            std::fill_n(isInInnermostLoop.begin() + static_cast<std::ptrdiff_t>(loop.begin), loop.end - loop.begin,
                        true);
        lastBegin = loop.begin;
    }
    for (std::size_t index = 0; index < function.operations.size(); ++index) {
        if (function.operations[index].name != "vf.update_mask")
            continue;
        ++outcome.examined;
        if (isInInnermostLoop[index])
            subject.report(outcome, function.operations[index],
                           phrase("This mask is made anew in every round of the innermost loop."));
    }
}

} // namespace

KernelCheck maskPerRegister() {
    return {
        {.name = "mask-per-register",
         .severity = Severity::Note,
         .summary = phrase("`vf.update_mask` is called for every register of a loop."),
         .reason = phrase(
             "Only the last register needs a partial mask. Making one in every round was measured at 2.4 to 6.5 times the time of a short loop."),
         .remedy = phrase("Make a full mask before the loop, and handle the last register after it.")},
        checkMaskPerRegister};
}

} // namespace kshelf::checks
