#include "core/checks/kernel/kernel_subject.h"

namespace kshelf::checks {
namespace {

using namespace ir;

void run(const KernelSubject& subject, Outcome& outcome) {
    if (std::ranges::none_of(subject.function.operations, isPhased))
        return;
    subject.countTraced(outcome);
    for (const Hazard& drain : unphasedDrainsOf(subject)) {
        const Operation& store = *drain.second.step->operation;
        if (!store.name.starts_with("store"))
            continue;
        Finding& finding = subject.report(outcome, store,
                                          phrase("`{}` has no phase, but `{}` was written with one.", spelt(store.name),
                                                 subject.tileOf(*drain.second.access).name));
        subject.relate(finding, drain.first.step->operation->span, phrase("The value is written here."));
    }
}

} // namespace

std::vector<Hazard> unphasedDrainsOf(const KernelSubject& subject) {
    std::vector<Hazard> drains;
    for (const Trace& trace : subject.traces) {
        std::vector<Touch> lastWrite(subject.layout.places.size());
        for (const Step& step : trace.steps) {
            for (const Access& access : step.accesses) {
                const Touch write = lastWrite[access.place];
                if (subject.tileOf(access).space != Space::L0C || trace.scopes[step.scope].isTentative)
                    continue;
                if (writes(access.argument->role))
                    lastWrite[access.place] = {&step, &access};
                else if (step.pipe == Pipe::Fix && !isPhased(*step.operation) && write.step != nullptr &&
                         !optionOf(*write.step->operation, "phase").empty() && isPhased(*write.step->operation) &&
                         trace.mayBothRun(write.step - trace.steps.data(), &step - trace.steps.data()))
                    drains.push_back({write, {&step, &access}});
            }
        }
    }
    return drains;
}

KernelCheck unphasedStore() {
    return {
        {.name = "unphased-store",
         .severity = Severity::Warning,
         .summary = phrase("An accumulator is written with a phase, and stored without one."),
         .reason = phrase(
             "A matmul with a phase takes no mutex on its accumulator, and leaves the order to a hardware flag. A store without a phase does not look at that flag, and may read too early."),
         .remedy = phrase("Give the store `phase=pl.STPhase.Final`, or take the phases off the matmuls.")},
        run};
}

} // namespace kshelf::checks
