#include "core/checks/kernel/kernel_subject.h"

namespace kshelf::checks {
namespace {

void checkPhaseThenMove(const KernelSubject& subject, Outcome& outcome) {
    reportUnphased(Drain::Move, subject, outcome);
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
        checkPhaseThenMove};
}

} // namespace kshelf::checks
