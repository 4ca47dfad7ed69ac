#include "core/checks/kernel/analysis/signals.h"
#include "core/checks/kernel/kernel_subject.h"

namespace kshelf::checks {
namespace {

using namespace ir;

/// For each event id: its first step of that name, and how many mixed barriers come before it.
std::map<long long, std::pair<const Step*, int>> firstOfEach(const Trace& trace, std::string_view name) {
    std::map<long long, std::pair<const Step*, int>> firsts;
    int barriers = 0;
    for (std::size_t index = 0; index < trace.steps.size(); ++index) {
        const Step& step = trace.steps[index];
        const bool isBarrier =
            step.operation->name == "system.sync_all" && optionOf(*step.operation, "core_type", "MIX") == "MIX";
        // From here on, the count of barriers or the first use of an id is not known.
        if ((isBarrier && (trace.isConditional(index) || trace.isTentative(index))) ||
            (step.operation->name == name && !step.id))
            break;
        barriers += isBarrier ? 1 : 0;
        if (step.operation->name == name)
            firsts.try_emplace(step.id.value_or(0), &step, barriers);
    }
    return firsts;
}

void checkEventAcrossBarrier(const KernelSubject& subject, Outcome& outcome) {
    if (std::ranges::count(subject.function.operations, "system.sync_all", &Operation::name) == 0 ||
        !subject.requireComplete(outcome))
        return;
    for (const Trace& waiter : subject.traces) {
        const auto waits = firstOfEach(waiter, "system.wait_cross_core");
        outcome.examined += waits.size();
        for (const Trace& setter : subject.traces) {
            for (const auto& [id, set] : firstOfEach(setter, "system.set_cross_core")) {
                const auto wait = waits.find(id);
                if (wait == waits.end() || set.second > 0 || wait->second.second == 0 ||
                    !maySignal(setter, *set.first, waiter, *wait->second.first))
                    continue;
                Finding& finding = subject.report(
                    outcome, *wait->second.first->operation,
                    phrase("Event {} is set before a mixed `sync_all`, and waited for here, after it.", id));
                subject.relate(finding, set.first->operation->span, phrase("It is set here."));
            }
        }
    }
}

} // namespace

KernelCheck eventAcrossBarrier() {
    return {{.name = "event-across-barrier",
             .severity = Severity::Warning,
             .summary = phrase("A cross-core event is set before a mixed `sync_all`, and waited for after it."),
             .reason = phrase("One kernel that did this failed with device error 507014. The cause is not proven."),
             .remedy = phrase("Wait for the event before the barrier, or set it after.")},
            checkEventAcrossBarrier};
}

} // namespace kshelf::checks
