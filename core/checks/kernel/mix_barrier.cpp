#include "core/checks/kernel/kernel_subject.h"

namespace kshelf::checks {
namespace {

using namespace ir;

void checkMixBarrier(const KernelSubject& subject, Outcome& outcome) {
    const Function& function = subject.function;
    for (const Operation& operation : function.operations) {
        if (operation.name != "system.sync_all" || !subject.requireComplete(outcome))
            continue;
        const std::string_view cores = optionOf(operation, "core_type", "MIX");
        const bool hasCube = hasSection(function, Section::Cube);
        const bool hasVector = hasSection(function, Section::Vector);
        if (cores.empty() || (!hasCube && !hasVector)) {
            subject.skip(outcome, operation.span);
            continue;
        }
        ++outcome.examined;
        if (!hasCube && cores != "AIV_ONLY")
            subject.report(outcome, operation,
                           phrase("This barrier waits for cube cores, but `{}` has no cube section.", function.name));
        else if (!hasVector && cores != "AIC_ONLY")
            subject.report(
                outcome, operation,
                phrase("This barrier waits for vector cores, but `{}` has no vector section.", function.name));
    }
}

} // namespace

KernelCheck mixBarrier() {
    return {
        {.name = "mix-barrier",
         .severity = Severity::Error,
         .summary = phrase("`sync_all` waits for a kind of core that the kernel does not have."),
         .reason = phrase(
             "By default `sync_all` joins cube and vector cores. A kernel with one kind of section launches only that kind, so the barrier faults."),
         .remedy =
             phrase("Pass `core_type=pl.SyncCoreType.AIV_ONLY` in a vector kernel, or `AIC_ONLY` in a cube kernel.")},
        checkMixBarrier};
}

} // namespace kshelf::checks
