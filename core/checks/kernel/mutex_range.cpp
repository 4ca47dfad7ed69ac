#include "core/checks/kernel/kernel_subject.h"

namespace kshelf::checks {
namespace {

using namespace ir;

constexpr long long highestMutexId = 31;
constexpr long long highestEventId = 15;

void examineId(const KernelSubject& subject, const Operation& operation, const Argument& argument, long long id,
               Outcome& outcome) {
    ++outcome.examined;
    const bool isMutex = argument.parameter.starts_with("mutex");
    const long long highest = isMutex ? highestMutexId : highestEventId;
    if (id < 0 || id > highest)
        subject.report(
            outcome, operation,
            isMutex ? phrase("`{}` uses mutex id {}, but these run from 0 to {}.", subject.function.name, id, highest)
                    : phrase("`{}` uses event id {}, but these run from 0 to {}.", subject.function.name, id, highest),
            argument.span);
}

void examineIds(const KernelSubject& subject, const Operation& operation, const Argument& argument, Value ids,
                Outcome& outcome) {
    if (ids->is(Kind::List) || ids->is(Kind::Choice)) {
        for (const Value each : ids->is(Kind::List) ? ids->items : ids->alternatives())
            examineIds(subject, operation, argument, each, outcome);
    } else if (const auto id = ids->asInteger()) {
        examineId(subject, operation, argument, *id, outcome);
    } else if (!ids->is(Kind::Text) && !ids->is(Kind::None)) {
        subject.skip(outcome, argument.span);
    }
}

void checkMutexRange(const KernelSubject& subject, Outcome& outcome) {
    for (const Operation& operation : subject.function.operations) {
        if (operation.info == nullptr || operation.info->result == OperationInfo::Result::Other)
            continue;
        for (const Argument& argument : operation.arguments) {
            const std::string_view name = argument.parameter;
            if (name == "mutex_id" || name == "mutex_ids" || name == "event_id" || name == "fwd_ids" ||
                name == "bwd_ids")
                examineIds(subject, operation, argument, argument.value, outcome);
        }
    }
}

} // namespace

KernelCheck mutexRange() {
    return {
        {.name = "mutex-range",
         .severity = Severity::Error,
         .summary = phrase("A mutex id or an event id is out of range."),
         .reason = phrase(
             "A core has mutex ids 0 to 31 and event ids 0 to 15. An id that is known only at run time is not examined."),
         .remedy = phrase("Use a free id within the range.")},
        checkMutexRange};
}

} // namespace kshelf::checks
