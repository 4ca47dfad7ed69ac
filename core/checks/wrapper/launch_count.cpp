#include "core/base/phrase.h"
#include "core/checks/wrapper/rules.h"
#include "core/kb/source_file.h"

namespace kshelf::audit {
namespace {

void checkWrapper(const Subject& subject, const Trace& trace, Outcome& outcome) {
    if (trace.launches.empty() && trace.complete)
        subject.report(outcome, trace.site, phrase("`{}` launches no kernel", trace.wrapper));
    else if (!trace.returns && trace.complete)
        subject.report(outcome, trace.site, phrase("`{}` raises on every path, so no launch counts", trace.wrapper))
            .remedy = phrase("Finish the wrapper, so that it launches the kernel and returns its outputs.");
    for (const Site& site : trace.skips)
        subject.report(outcome, site, phrase("the wrapper can return here without a launch")).remedy =
            phrase("Launch on every path that returns, on one core if there is no work; or raise.");
    for (const Launch& launch : trace.launches) {
        const bool allowed = subject.profile == Profile::Relaxed && launch.kernel == trace.launches.front().kernel;
        if (!launch.repeats || allowed)
            continue;
        if (launch.inLoop)
            subject.report(outcome, launch.site, phrase("`{}` is launched in a loop", launch.kernel)).remedy =
                phrase("Loop in the kernel. For a list of tensors, give it a fixed number of slots and launch once.");
        else
            subject.report(outcome, launch.site, phrase("`{}` is launched after an earlier launch", launch.kernel));
    }
}

void checkLaunchCount(const Subject& subject, Outcome& outcome) {
    for (const Trace& trace : subject.wrappers) {
        outcome.examined += trace.complete ? 1 : 0;
        checkWrapper(subject, trace, outcome);
    }
    if (subject.isDeliverable && subject.wrappers.empty())
        outcome.report(subject.file.path(), 0, 0, phrase("this deliverable has no wrapper")).remedy =
            phrase("Add a function `<op>_wrapper` that launches the kernel.");
}

} // namespace

WrapperCheck launchCount() {
    return {{.name = "launch-count",
             .summary =
                 phrase("A wrapper launches no kernel, launches twice or in a loop, or can return without a launch."),
             .reason = phrase("An operator is one launch, and each further one pays the launch overhead again. The "
                              "relaxed profile allows repeated launches of the one kernel."),
             .remedy = phrase("Do all the work in one kernel, and launch it exactly once.")},
            checkLaunchCount};
}

} // namespace kshelf::audit
