#include "core/checks/kernel/kernel_subject.h"

namespace kshelf::checks {
namespace {

using namespace ir;

struct Writes {
    Touch last; ///< If it has a phase.
    bool areAllPhased = true;
};

void addUnphasedDrains(const KernelSubject& subject, const Trace& trace, std::vector<Hazard>& drains) {
    std::vector<Writes> bySlot(subject.layout.places.size());
    for (std::size_t index = 0; index < trace.steps.size(); ++index) {
        const Step& step = trace.steps[index];
        for (const Access& access : step.accesses) {
            if (subject.tileOf(access).space != Space::L0C)
                continue;
            Writes& earlier = bySlot[access.place];
            const bool hasPhase = isPhased(*step.operation);
            if (writes(access.argument->role)) {
                const bool surelyHasPhase = hasPhase && !optionOf(*step.operation, "phase").empty();
                earlier = {surelyHasPhase ? Touch{&step, &access} : Touch(), earlier.areAllPhased && surelyHasPhase};
            } else if (step.pipe == Pipe::Fix && !hasPhase && earlier.last.step != nullptr &&
                       (earlier.areAllPhased || trace.mayBothRun(earlier.last.step - trace.steps.data(), index))) {
                drains.push_back({earlier.last, {&step, &access}});
            }
        }
    }
}

void checkUnphasedStore(const KernelSubject& subject, Outcome& outcome) {
    reportUnphased(Drain::Store, subject, outcome);
}

} // namespace

void reportUnphased(Drain kind, const KernelSubject& subject, Outcome& outcome) {
    if (std::ranges::none_of(subject.function.operations, isPhased))
        return;
    subject.countTraced(outcome);
    std::vector<Hazard> drains;
    for (const Trace& trace : subject.traces)
        addUnphasedDrains(subject, trace, drains);
    for (const Hazard& drain : drains) {
        const Operation& operation = *drain.second.step->operation;
        if ((operation.name.starts_with("store") ? Drain::Store : Drain::Move) != kind)
            continue;
        Finding& finding = subject.report(outcome, operation,
                                          phrase("`{}` has no phase, but `{}` was written with one.",
                                                 spelt(operation.name), subject.tileOf(*drain.second.access).name));
        subject.relate(finding, drain.first.step->operation->span, phrase("The value is written here."));
    }
}

KernelCheck unphasedStore() {
    return {
        {.name = "unphased-store",
         .severity = Severity::Warning,
         .summary = phrase("An accumulator is written with a phase, and stored without one."),
         .reason = phrase(
             "A matmul with a phase takes no mutex on its accumulator, and leaves the order to a hardware flag. A store without a phase does not look at that flag, and may read too early."),
         .remedy = phrase("Give the store `phase=pl.STPhase.Final`, or take the phases off the matmuls.")},
        checkUnphasedStore};
}

} // namespace kshelf::checks
