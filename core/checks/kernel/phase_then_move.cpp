#include "core/checks/kernel/kernel_subject.h"

namespace kshelf::checks {
namespace {

using namespace ir;

void run(const KernelSubject& subject, Outcome& outcome) {
    if (std::ranges::none_of(subject.function.operations, isPhased))
        return;
    subject.countTraced(outcome);
    for (const Hazard& drain : unphasedDrainsOf(subject)) {
        const Operation& move = *drain.second.step->operation;
        if (move.name.starts_with("store"))
            continue;
        Finding& finding = subject.report(outcome, move,
                                          phrase("`{}` has no phase, but `{}` was written with one.", spelt(move.name),
                                                 subject.tileOf(*drain.second.access).name));
        subject.relate(finding, drain.first.step->operation->span, phrase("The value is written here."));
    }
}

} // namespace

KernelCheck phaseThenMove() {
    return {
        {.name = "phase-then-move",
         .severity = Severity::Warning,
         .summary = phrase("An accumulator is written with a phase, and drained by a `move` that has none."),
         .reason = phrase(
             "Only a phased drain waits for the accumulator's flag and clears it. Without that the move may read too early, and the next matmul into the slot hangs."),
         .remedy = phrase("Take the phases off the matmuls, or give the move `phase=` where the API has it.")},
        run};
}

} // namespace kshelf::checks
