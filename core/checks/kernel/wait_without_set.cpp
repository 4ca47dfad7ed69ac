#include "core/checks/kernel/analysis/signals.h"
#include "core/checks/kernel/kernel_subject.h"

#include <set>

namespace kshelf::checks {
namespace {

using namespace ir;

void reportFlag(const KernelSubject& subject, const Operation& wait, const Flag& flag, Outcome& outcome) {
    subject.report(outcome, wait,
                   phrase("`{}` waits here for flag {} from pipe {} to pipe {}, but no set is left for it.",
                          subject.function.name, flag.id.value_or(0), flag.from, flag.to));
}

/// A wait that may not run is still wrong if no set anywhere can be its own.
void examineUnsetFlags(const KernelSubject& subject, Outcome& outcome) {
    const auto flagIn = [](const Operation& operation) {
        const Argument* id = operation.find("event_id");
        return flagOf({.operation = &operation, .id = id != nullptr ? id->value->asInteger() : std::nullopt});
    };
    std::set<Flag> set;
    for (const Operation& operation : subject.function.operations) {
        if (operation.info == nullptr)
            return;
        if (operation.name == "system.sync_src")
            set.insert(flagIn(operation));
    }
    for (const Operation& operation : subject.function.operations) {
        const Flag flag = operation.name == "system.sync_dst" ? flagIn(operation) : Flag();
        if (flag.isKnown() && std::ranges::none_of(set, [&](const Flag& each) { return each.mayBe(flag); }))
            reportFlag(subject, operation, flag, outcome);
    }
}

/// Sets are counted wherever they may run, and waits only where they must.
void examineFlags(const KernelSubject& subject, const Trace& trace, Outcome& outcome) {
    std::map<Flag, std::vector<std::size_t>> raised;
    std::vector<Flag> uncounted;
    for (std::size_t index = 0; index < trace.steps.size(); ++index) {
        const Step& step = trace.steps[index];
        const bool isSet = step.operation->name == "system.sync_src";
        if (step.operation->info == nullptr)
            return;
        if (!isSet && step.operation->name != "system.sync_dst")
            continue;
        const Flag flag = flagOf(step);
        const bool isCounted = std::ranges::none_of(uncounted, [&](const Flag& each) { return each.mayBe(flag); });
        if (isSet && isCounted && (!flag.isKnown() || trace.isTentative(index)))
            uncounted.push_back(flag);
        else if (isSet)
            raised[flag].push_back(index);
        if (isSet || !isCounted || !flag.isKnown() || trace.isConditional(index) || trace.isTentative(index))
            continue;
        std::vector<std::size_t>& sets = raised[flag];
        if (sets.empty())
            reportFlag(subject, *step.operation, flag, outcome);
        if (sets.empty() || trace.hasUnknownCount(sets.back(), index))
            uncounted.push_back(flag);
        else
            sets.pop_back();
    }
}

/// How often a core may set the event; nothing if that is not known.
std::optional<std::size_t> setsOf(const KernelSubject& subject, const Trace& waiter, const Step& wait) {
    std::size_t count = 0;
    for (const Trace& trace : subject.traces) {
        if (trace.isCutShort)
            return std::nullopt;
        for (std::size_t index = 0; index < trace.steps.size(); ++index) {
            const Step& step = trace.steps[index];
            const bool isMatch = maySignal(trace, step, waiter, wait);
            if (step.operation->info == nullptr || (isMatch && trace.hasUnknownCount(index)))
                return std::nullopt;
            count += isMatch ? 1 : 0;
        }
    }
    return count;
}

void examineEvents(const KernelSubject& subject, const Trace& trace, Outcome& outcome) {
    std::map<std::pair<long long, std::string_view>, std::optional<std::size_t>> setsLeft;
    for (std::size_t index = 0; index < trace.steps.size(); ++index) {
        const Step& step = trace.steps[index];
        if (step.operation->name != "system.wait_cross_core" || !step.id)
            continue;
        const auto [entry, isNew] = setsLeft.try_emplace({*step.id, modeOf(*step.operation)});
        std::optional<std::size_t>& left = entry->second;
        if (isNew)
            left = setsOf(subject, trace, step);
        const bool mustRun = !trace.isConditional(index) && !trace.isTentative(index);
        if (left == 0U && (isNew || mustRun)) {
            subject.report(outcome, *step.operation,
                           phrase("`{}` waits here for cross-core event {}, but no set is left for it.",
                                  subject.function.name, *step.id));
            left.reset();
        } else if (left && mustRun) {
            --*left;
        }
    }
}

void checkWaitWithoutSet(const KernelSubject& subject, Outcome& outcome) {
    if (!subject.requireComplete(outcome))
        return;
    examineUnsetFlags(subject, outcome);
    for (const Trace& trace : subject.traces) {
        for (const Step& step : trace.steps) {
            if (step.operation->name != "system.sync_dst" && step.operation->name != "system.wait_cross_core")
                continue;
            if (step.id)
                ++outcome.examined;
            else
                subject.skip(outcome, step.operation->span);
        }
        examineFlags(subject, trace, outcome);
        if (!isPipelined(subject.function))
            examineEvents(subject, trace, outcome);
    }
}

} // namespace

KernelCheck waitWithoutSet() {
    return {
        {.name = "wait-without-set",
         .severity = Severity::Error,
         .summary = phrase("A pipe waits for a flag or an event that nothing sets."),
         .reason = phrase(
             "The core hangs. Within a core, a `sync_dst` needs an earlier `sync_src` of its own with the same two pipes and id. A `wait_cross_core` needs a `set_cross_core` with the same id, on the other kind of core unless its mode says otherwise."),
         .remedy = phrase("Add the missing set, or make the pipes and ids of the two agree.")},
        checkWaitWithoutSet};
}

} // namespace kshelf::checks
