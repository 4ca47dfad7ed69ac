#include "core/checks/kernel/kernel_subject.h"

namespace kshelf::checks {
namespace {

using namespace ir;

void checkInertEventIds(const KernelSubject& subject, Outcome& outcome) {
    const Function& function = subject.function;
    const bool hasStage = std::ranges::count(function.calls, Call::Kind::Stage, &Call::kind) > 0;
    for (const Operation& operation : function.operations) {
        if (operation.name != "make_tile_group" && operation.name != "make_tensor")
            continue;
        const Argument* forward = operation.find("fwd_ids");
        const Argument* ids = forward != nullptr ? forward : operation.find("bwd_ids");
        if (ids == nullptr || (isPipelined(function) && !hasStage && !subject.requireComplete(outcome)))
            continue;
        ++outcome.examined;
        if (!isPipelined(function))
            subject.report(outcome, operation,
                           phrase("`{}` does nothing, since `{}` has no `pipeline=`.", ids->parameter, function.name),
                           ids->span);
        else if (!hasStage)
            subject.report(outcome, operation,
                           phrase("`{}` does nothing, since `{}` calls no stage.", ids->parameter, function.name),
                           ids->span);
    }
}

} // namespace

KernelCheck inertEventIds() {
    return {
        {.name = "inert-event-ids",
         .severity = Severity::Warning,
         .summary = phrase("A group has `fwd_ids` or `bwd_ids`, but nothing generates its events."),
         .reason = phrase(
             "These ids take effect only with `jit(pipeline=)` and functions marked `@pl.pipeline.stage`. Without both, the compiler emits no sync, and the consumer reads before the producer has written."),
         .remedy =
             phrase("Add the stages and `pipeline=`, or use `set_cross_core` and `wait_cross_core` and drop the ids.")},
        checkInertEventIds};
}

} // namespace kshelf::checks
